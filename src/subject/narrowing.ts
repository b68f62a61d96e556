import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { createPathTest } from '../common/globs.ts';
import { insideOf } from '../common/paths.ts';
import { count, oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { noteOn } from './content.ts';
import { withheldIn } from './skip.ts';
import type { Selection, Subject, SubjectFile, UnscreenedSubject } from './subject.ts';

const MOST_NAMED = 5;

/** Adds `--path` to a selection. Alone it narrows the branch, unless the request's words name another change. */
export function withPaths(selection: Selection | null, only: string[] | undefined): Selection | null {
  return only?.length ? { ...(selection ?? { kind: 'branch', isDefault: true }), only } : selection;
}

/** Paths as they were typed, from the top of the repository and in one spelling. None when they cover all of it. */
export function resolvePaths(typed: readonly string[], { cwd, repository }: Folders): string[] {
  const root = realpathSync.native(repository?.root ?? cwd);
  const paths = typed.map((name) => {
    const given = isAbsolute(name) && existsSync(name) ? realpathSync.native(name) : name;
    const path = name.trim() === '' ? null : insideOf(root, resolve(realpathSync.native(cwd), given));
    if (path !== null) return path;
    throw new CouncilError(
      `"${oneLine(name, 200)}" is not a path in the repository.`,
      'Give --path a file, a folder or a glob, such as lib or "src/**/*.ts".',
    );
  });
  return paths.includes('') ? [] : [...new Set(paths)].sort();
}

/** The part of a change or patch within the paths. It says so wherever it is shown. */
export function narrow(draft: UnscreenedSubject, paths: string[]): UnscreenedSubject {
  if (paths.length === 0) return draft;
  if (draft.kind !== 'change' && draft.kind !== 'patch') {
    throw new CouncilError('Only a change or a patch can be narrowed to paths.', 'Leave --path out.');
  }
  const isWithin = createPathTest(paths);
  const keeps = ({ path, oldPath }: SubjectFile): boolean => isWithin(path, oldPath);
  const files = draft.files.filter(keeps);
  const others = draft.files.filter((file) => !keeps(file));
  const outside = others.map(({ path }) => path);
  const unmatched = paths.filter((one) => {
    const matches = createPathTest([one]);
    return !files.some(({ path, oldPath }) => matches(path, oldPath));
  });
  const named = paths.length > MOST_NAMED ? count(paths.length, 'path') : paths.join(', ');
  return {
    ...draft,
    description: `${draft.description}, only ${named}`,
    narrowed: { paths, whole: oneLine(draft.description), outside, withheld: withheldIn({ files: others }) },
    files,
    history: draft.history?.filter(({ file }) => keeps(file)),
    notes: [
      ...noteOn(
        outside,
        `Only part of the change is reviewed and checked. Left out, because they are outside ${oneLine(named)}`,
      ),
      ...noteOn(unmatched, 'No changed file is in'),
      ...draft.notes,
    ],
  };
}

/** All that a change touches, whether it is reviewed or not. */
export function touchedPaths({ kind, files, narrowed }: Subject): string[] {
  return kind === 'change' ? [...files.map(({ path }) => path), ...(narrowed?.outside ?? [])] : [];
}
