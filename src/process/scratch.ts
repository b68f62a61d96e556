import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root: string | undefined;

/** A new, empty, private folder that is removed when this process ends. */
export function scratchFolder(purpose: string): string {
  return mkdtempSync(join(scratchRoot(), `${purpose}-`));
}

export function scratchRoot(): string {
  if (root === undefined) {
    const made = realpathSync(mkdtempSync(join(tmpdir(), 'council-')));
    process.on('exit', () => rmSync(made, { recursive: true, force: true, maxRetries: 3 }));
    root = made;
  }
  return root;
}
