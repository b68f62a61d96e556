import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError, messageOf } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { isOffLimits, projectRoot, readProjectFiles, resolveLinks } from '../../config/project-files.ts';
import { git, splitFields, tryGit } from '../../git/run.ts';
import { WAIVER_FILE } from '../skip.ts';

/** A file's text, or why seats may not have it. */
export type GuidelineText = { text: string } | { refusal: string };

/** Where house rules are read: at a commit, or (null) in the working tree. */
export interface GuidelineSource {
  folders: Folders;
  revision: string | null;
  /** The files that the subject changes. */
  changed: readonly string[];
}

const PATHS_AT_ONCE = 200;

/** Has no entry for a path that is no file. The working tree gives `named` files even if they are ignored or changed. */
export async function readSource(
  source: GuidelineSource,
  paths: readonly string[],
  named: readonly string[] = [],
): Promise<Map<string, GuidelineText>> {
  const readings = new Map<string, GuidelineText>();
  const refuse = (path: string, why: string): unknown => readings.set(path, { refusal: `${path} ${why}` });
  for (const path of paths) {
    if (isOffLimits(path) || /^~\/|\p{Cc}/u.test(path)) refuse(path, 'is outside the project or a secret file.');
    else if (path === WAIVER_FILE) refuse(path, 'is never shown to seats.');
  }
  const { folders, revision } = source;
  const allowed = [...new Set(paths)].filter((path) => !readings.has(path));
  const present = await listPresent(source, allowed);
  for (let start = 0; start < present.length; start += PATHS_AT_ONCE) {
    const batch = present.slice(start, start + PATHS_AT_ONCE);
    const files = await readProjectFiles(folders, revision, batch, (path) => batch.includes(path)).catch((error) =>
      batch.map((path) => [path, new CouncilError(`${path} cannot be read: ${messageOf(error)}`, '')] as const),
    );
    for (const [path, text] of files) {
      if (typeof text !== 'string') readings.set(path, { refusal: text.message });
      else if (text.includes('\0')) refuse(path, 'is not text.');
      else readings.set(path, { text });
    }
  }
  if (revision === null) {
    const found = present.filter((path) => !named.includes(path) && 'text' in (readings.get(path) ?? {}));
    for (const [path, why] of await findUnfit(source, found)) refuse(path, why);
  }
  return readings;
}

/** Most candidates do not exist, and there may be too many for a command line. */
async function listPresent({ folders, revision }: GuidelineSource, paths: string[]): Promise<string[]> {
  const root = projectRoot(folders);
  if (revision === null || paths.length === 0) return paths.filter((path) => existsSync(join(root, path)));
  const input = paths.map((path) => `${revision}:${path}\n`).join('');
  // It fails for a file that a partial clone cannot fetch, and reading then says so.
  const types = await git(root, ['cat-file', '--buffer', '--batch-check=%(objecttype)'], { input }).then(
    (output) => output.split('\n'),
    () => null,
  );
  return paths.filter((_, index) => types === null || types[index] === 'blob');
}

/** Unlike a base, the working tree also holds the user's private files and the change's own words. */
async function findUnfit({ folders, changed }: GuidelineSource, paths: string[]): Promise<[string, string][]> {
  const root = projectRoot(folders);
  const targets = paths.map((path) => resolveLinks(root, path));
  const input = targets.map((target) => `./${target}\0`).join('');
  const listed = input && folders.repository && (await tryGit(root, ['check-ignore', '-z', '--stdin'], { input }));
  const ignored = new Set(splitFields(listed ?? ''));
  return paths.flatMap((path, index): [string, string][] => {
    const target = targets[index] ?? path;
    if (ignored.has(`./${target}`)) return [[path, 'is ignored by git.']];
    return changed.includes(path) || changed.includes(target) ? [[path, 'is itself a part of the change.']] : [];
  });
}
