import { posix } from 'node:path';
import { digest } from '../common/hash.ts';
import { git, splitFields, tryGit } from '../git/run.ts';
import { namedOnly, SKIPPED } from './skip.ts';
import type { SubjectFile } from './subject.ts';

/** Untracked files and folders that a new ignore rule hides. They are named but not sent: they may be private. */
export async function findNewlyIgnored(root: string, files: SubjectFile[]): Promise<SubjectFile[]> {
  const rules = new Set(
    files
      .filter(({ path }) => posix.basename(path) === '.gitignore')
      .flatMap(({ path, hunks }) =>
        hunks.flatMap(({ lines }) =>
          lines.filter((line) => line[0] === '+').map((line) => `${path}\0${line.slice(1).trim()}`),
        ),
      ),
  );
  if (rules.size === 0) return [];
  const input = await git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  // Four fields a path: the ignore file, its line, the rule and the path.
  const fields = splitFields((await tryGit(root, ['check-ignore', '-v', '-z', '--stdin'], { input })) ?? '');
  return fields
    .filter((_, index) => index % 4 === 3 && rules.has(`${fields[index - 3]}\0${fields[index - 1]}`))
    .map((path) => namedOnly(path, SKIPPED.ignored, digest(path)));
}
