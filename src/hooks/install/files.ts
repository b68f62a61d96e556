import { readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { codeOf } from '../../common/errors.ts';

/** What installing or uninstalling did. */
export interface HookEdit {
  file: string;
  changed: boolean;
  notes: string[];
}

export const MACHINE_PATHS =
  'The hook holds a path of this machine, so do not commit it. For one to share, install with `council` on PATH and without --config.';

export function readIfPresent(file: string): Buffer | null {
  try {
    return readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Whole or not at all, through any link, and keeping the file's mode unless one is given. */
export function saveFile(file: string, text: string, mode?: number): void {
  writeFileSync(file, text, { mode, timeout: 200 });
}
