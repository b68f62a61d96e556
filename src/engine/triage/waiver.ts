import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import type { Folders } from '../../config/folders.ts';
import { readWaiverFile } from '../../findings/waivers/file.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';

export function waiversRoot({ repository, cwd }: Folders): string {
  return repository?.root ?? cwd;
}

/** Edits the waivers file, then has that audited. An edit that cannot be audited is taken back. */
export async function editWaivers(
  folders: Folders,
  edit: (root: string) => Promise<void>,
  audit: () => Promise<void>,
): Promise<void> {
  const root = waiversRoot(folders);
  const before = readWaiverFile(root);
  await edit(root);
  try {
    await audit();
  } catch (error) {
    const file = join(root, WAIVER_FILE);
    await (before === '' ? rm(file, { force: true }) : writeFile(file, before));
    throw error;
  }
}
