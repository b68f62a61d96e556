import { isDevelopmentPath, isSamplePath } from '../path-kinds.ts';
import { leadOf, type SecretGrade } from './sighting.ts';

const TEST_NAME = /(?<![A-Za-z])(test|dummy|fake|mock|TEST|DUMMY|FAKE|MOCK)(?![a-z])|(Test|Dummy|Fake|Mock)(?![a-z])/;
// Rust keeps tests in the file that they test.
const TEST_MODULE = /#\[(cfg\()?test\b|\bmod tests?\b/;
const SECTION = /^(?:(\w+):|\[(\w+)\])/gm;
const FARTHEST_HEADING = 20_000;

/** The grade of a key or password that anyone can make, unlike a vendor's token: where it stands says what it is for. */
export function gradeByPlace(text: string, offset: number, path: string): SecretGrade {
  if (isSamplePath(path) || isDevelopmentPath(path) || TEST_NAME.test(leadOf(text, offset))) return 'sample';
  const before = text.slice(Math.max(0, offset - FARTHEST_HEADING), offset);
  const [, key, table] = [...before.matchAll(SECTION)].at(-1) ?? [];
  return /^(test|dev|development)$/.test(key ?? table ?? '') || TEST_MODULE.test(before) ? 'sample' : 'live';
}
