import { DEFAULTS } from '../../src/config/config-schema.ts';
import { findFolders } from '../../src/config/folders.ts';
import { freezeSubject } from '../../src/subject/freeze.ts';
import { resolveTarget } from '../../src/subject/target.ts';

/** A made-up token, in two halves so that no scanner finds it here. */
export const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

/** Freezes a selection (or its kind alone) as a command run in `cwd` would. */
export async function freeze(cwd, selection = 'branch', config = {}) {
  const folders = await findFolders(cwd);
  const target = await resolveTarget(typeof selection === 'string' ? { kind: selection } : selection, folders);
  return freezeSubject(target, { folders, config: { ...DEFAULTS, ...config } });
}

/** Each file's diff lines, or the reason why it is skipped. */
export function diffOf(subject) {
  return Object.fromEntries(
    subject.files.map((file) => [file.path, file.skipped ?? file.hunks.flatMap((hunk) => hunk.lines)]),
  );
}

/** The message and remedy of the error that `work` ends in. */
export function refusalOf(work) {
  return work.then(
    () => 'not refused',
    (error) => `${error.message} ${error.remedy}`,
  );
}

export function numbered(count, word = 'line') {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');
}
