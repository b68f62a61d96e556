import { expect, test } from 'vitest';
import { matchPaths } from '../../src/common/globs.ts';

const PATHS = ['keys/a', 'keys/live/a', 'Keys/a', 'src/keys/a'];

test.each([
  [['keys'], {}, ['keys/a', 'keys/live/a', 'Keys/a']],
  [['keys/**', '!keys/live'], { matchCase: true }, ['keys/a']],
  [['!keys/live', 'keys/'], { matchCase: true }, ['keys/a', 'keys/live/a']],
  [['!keys/live/**', '!!keys', ''], {}, []],
])('%j matches from the top, and `!` only takes back', (patterns, options, matched) => {
  expect(PATHS.filter(matchPaths(patterns, options))).toEqual(matched);
});
