import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

process.on('exit', () => root && rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** A new, empty, private folder that is removed when this process ends. */
export function scratchFolder(purpose: string): string {
  return mkdtempSync(join(scratchRoot(), `${purpose}-`));
}

export function scratchRoot(): string {
  // A long-lived server can outlast the system's clean-up of its temporary folder.
  if (root === undefined || !existsSync(root)) root = realpathSync(mkdtempSync(join(tmpdir(), 'council-')));
  return root;
}
