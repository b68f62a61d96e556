import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';

/**
 * The file that a command's name stands for, found without starting a process.
 * Nothing is sought in the folder where the program will run, as Windows would: that folder holds untrusted code.
 */
export function findProgram(name: string, env: NodeJS.ProcessEnv = process.env): string | null {
  const variable = (wanted: string): string | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === wanted)?.[1];
  const folders = basename(name) === name ? (variable('PATH') ?? '').split(delimiter).filter(Boolean) : ['.'];
  const names = process.platform === 'win32' ? withExtensions(name, variable('PATHEXT')) : [name];
  const candidates = folders.flatMap((folder) => names.map((file) => resolve(folder.replace(/^"|"$/g, ''), file)));
  return candidates.find(isProgram) ?? null;
}

/** npm puts a shell script without an extension beside each `.cmd` shim, and Windows cannot start that one. */
function withExtensions(name: string, pathext = '.COM;.EXE;.BAT;.CMD'): string[] {
  const extensions = pathext.toLowerCase().split(';').filter(Boolean);
  const complete = extensions.some((extension) => name.toLowerCase().endsWith(extension));
  return complete ? [name] : extensions.map((extension) => name + extension);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
