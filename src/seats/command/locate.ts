import { basename, isAbsolute, resolve } from 'node:path';
import { isFile } from '../../common/paths.ts';

/**
 * A command whose relative file names are made absolute, each in the first of the user's `folders` that has it.
 * The seat starts in the workspace, where the same name would be the copy under review.
 */
export function locateCommand(command: readonly string[], folders: readonly string[]): string[] {
  return command.map((word, index) => {
    if (index === 0 && basename(word) === word) return word;
    const [flag, path] = splitFlag(word);
    const found = folders.map((folder) => resolve(folder, path)).find(isFile);
    return found === undefined ? word : flag + found;
  });
}

/** A word of a located command that only the reviewed tree could supply. */
export function fileOnlyIn(workspace: string, command: readonly string[]): string | undefined {
  return command
    .slice(1)
    .map((word) => splitFlag(word)[1])
    .find((path) => !isAbsolute(path) && /[./\\]/.test(path) && isFile(resolve(workspace, path)));
}

/** `--import=./setup.mjs` names a file too. */
function splitFlag(word: string): [flag: string, path: string] {
  const flag = /^--[\w-]+=/.exec(word)?.[0] ?? '';
  return [flag, word.slice(flag.length)];
}
