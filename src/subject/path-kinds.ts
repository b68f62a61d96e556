import { posix } from 'node:path';

const TEST_WORD =
  /^(tests?|testing|testers?|conformance|certification|test(data|utils?|lib|suite|certs?|keys?|helpers?)|(conf|unit)test|specs?|fixtures?|mocks?|stubs?|snapshots|e2e|cypress|playwright|fuzz|bench(es|marks?)?)$/;
const SAMPLE_WORD = /^(examples?|samples?|docs?|demos?|dummy|fake|stories|playground|snakeoil|localhost)$/;
const DEVELOPMENT_WORD = /^(dev|devenv|development|devcontainer|compose|ci|circleci|travis)$/;
const PRODUCTION_WORD = /^(prod|production|staging|live)$/;

/** Whether a file is a test, or data for one. */
export function isTestPath(path: string): boolean {
  // Only at the top: deeper down, `integration` is as often the product's link to another service.
  return /^(integration|t|regress|src\/it)\//.test(path) || wordsOf(path).some((word) => TEST_WORD.test(word));
}

/** Whether a file is a test, an example or documentation, where credentials are made for the purpose. */
export function isSamplePath(path: string): boolean {
  return isTestPath(path) || isProse(path) || wordsOf(path).some((word) => SAMPLE_WORD.test(word));
}

/** Whether a file sets up a developer's machine or CI, whose passwords everyone on the project may know. */
export function isDevelopmentPath(path: string): boolean {
  // A file that is itself called local, such as `.env.local`, holds one person's real credentials.
  const isLocal = wordsOf(posix.dirname(path)).includes('local');
  return !isProductionPath(path) && (isLocal || wordsOf(path).some((word) => DEVELOPMENT_WORD.test(word)));
}

export function isProductionPath(path: string): boolean {
  return wordsOf(path).some((word) => PRODUCTION_WORD.test(word));
}

export function isProse(path: string): boolean {
  return /\.(mdx?|markdown|rst|adoc)$/i.test(path);
}

function wordsOf(path: string): string[] {
  return path.split(/[\W_]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}
