import { count, oneLine } from '../common/text.ts';
import type { ProofScript } from '../findings/proof.ts';
import { isWithin } from '../subject/checkout/dependencies.ts';

const MOST_FILES = 8;
const MOST_BYTES = 64_000;
const LONGEST_COMMAND = 4000;
const LONGEST_PATH = 200;

/** What is wrong with a script as a seat wrote it, in words for the seat. */
export function faultOfScript({ files, command }: ProofScript): string | null {
  if (command.trim() === '') return 'The command is empty.';
  if (command.includes('\0')) return 'The command holds a NUL character.';
  if (command.length > LONGEST_COMMAND) {
    return `The command is longer than ${count(LONGEST_COMMAND, 'character')}. Put the script in a file.`;
  }
  if (files.length > MOST_FILES) return `A proof has at most ${MOST_FILES} files, and this one has ${files.length}.`;
  if (files.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0) > MOST_BYTES) {
    return `The files hold more than ${count(MOST_BYTES, 'byte')}. Have the script generate large input.`;
  }
  // In lower case, as on macOS two spellings are one file.
  const paths = files.map(({ path }) => treePath(path).toLowerCase());
  for (const [index, { path }] of files.entries()) {
    const own = paths[index] ?? '';
    const clashes = paths.some((other, at) => at !== index && isWithin(other, own));
    const fault = faultOfPath(path) ?? (clashes ? 'clashes with another file of the proof' : null);
    if (fault) return `The path "${oneLine(path, LONGEST_PATH)}" ${fault}.`;
  }
  return null;
}

/** A script's path without a leading `./`. */
export function treePath(path: string): string {
  return path.replace(/^(\.\/)+/, '');
}

export function faultOfPath(path: string): string | null {
  const parts = treePath(path).split('/');
  if (/^([/~]|[a-z]:)/i.test(path) || parts.includes('..')) return 'must be relative, and stay inside the tree';
  if (parts.some((part) => part.toLowerCase() === '.git')) return 'is in .git';
  if (parts.some((part) => part === '' || part === '.') || /[\\\p{C}]/u.test(path)) return 'does not name a file';
  return Buffer.byteLength(path) > LONGEST_PATH ? 'is too long' : null;
}
