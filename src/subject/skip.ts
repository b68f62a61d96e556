import { posix } from 'node:path';
import { createPathTest, matchAsGitignore } from '../common/globs.ts';
import { isWithheld } from '../common/secret-files.ts';
import type { Subject, SubjectFile } from './subject.ts';

export const WAIVER_FILE = '.council/waivers.yaml';

export const SKIPPED = {
  secret: 'withheld: it may hold secrets',
  history: 'changed only in earlier commits of the branch',
  waivers: 'the waivers file',
  excluded: 'excluded by the configuration',
  lock: 'lock file',
  generated: 'generated',
  vendored: 'vendored',
  minified: 'minified',
  deleted: 'deleted, and too long to show',
  outputs: "only the notebook's outputs or metadata changed",
  binary: 'binary',
  large: 'too large to read',
  lfs: 'stored in Git LFS',
  unfetched: 'not in this partial clone, and its remote did not send it',
  filtered: 'its clean filter cannot run here',
  submodule: 'submodule: its content is out of view',
  nested: 'nested repository: its content is out of view',
  ignored: 'untracked, and ignored by a rule that this change adds',
} as const;

const LOCK_FILES = new Set(
  `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock cargo.lock go.sum
  go.work.sum poetry.lock pipfile.lock uv.lock pdm.lock pixi.lock conda-lock.yml gemfile.lock composer.lock podfile.lock
  package.resolved pubspec.lock mix.lock flake.lock packages.lock.json gradle.lockfile .terraform.lock.hcl
  cartfile.resolved conan.lock module.bazel.lock pylock.toml renv.lock`.split(/\s+/),
);
const GENERATED_NAME = /\.(min\.(js|css)|([cm]?js|css)\.map)$/i;

/** Why a file is skipped for its name, if it is. */
export type SkipRule = (path: string, oldPath?: string | null) => string | null;

/** A renamed file is skipped only when both of its names are, so that moving code never hides it. */
export function createSkipRule(exclude: string[], alwaysSend: string[] = [], paths?: string[]): SkipRule {
  const isWithin = createPathTest(paths);
  const [isExcluded, isWanted] = [matchAsGitignore(exclude), matchAsGitignore(alwaysSend)];
  const reasonFor = (path: string): string | null => {
    if (path === WAIVER_FILE) return SKIPPED.waivers;
    if (isExcluded(path)) return SKIPPED.excluded;
    if (isWanted(path)) return null;
    if (LOCK_FILES.has(posix.basename(path).toLowerCase())) return SKIPPED.lock;
    return GENERATED_NAME.test(path) ? SKIPPED.generated : null;
  };
  return (path, oldPath = null) => {
    if (isWithheld(path, true, oldPath)) return SKIPPED.secret;
    if (!isWithin(path, oldPath)) return SKIPPED.excluded;
    return oldPath && !reasonFor(oldPath) ? null : reasonFor(path);
  };
}

/** A file that is only named, as it never entered the frozen tree. */
export function namedOnly(path: string, skipped: string, digest: string): SubjectFile {
  const binary = skipped === SKIPPED.binary;
  return {
    path,
    oldPath: null,
    status: 'added',
    modeChanged: false,
    binary,
    added: 0,
    removed: 0,
    hunks: [],
    digest,
    skipped,
  };
}

/** The files of a subject that its reviewers are denied. */
export function withheldIn({ files, narrowed }: Pick<Subject, 'files' | 'narrowed'>): string[] {
  const withheld = files.filter(({ skipped }) => skipped === SKIPPED.secret).map(({ path }) => path);
  return [...withheld, ...(narrowed?.withheld ?? [])];
}
