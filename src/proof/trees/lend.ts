import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SYSTEM_SHELL } from '../../process/tree.ts';
import { isLeftOut } from '../../subject/checkout/copy.ts';
import type { Dependency } from '../../subject/checkout/dependencies.ts';
import type { Content } from '../sandbox/box.ts';

/** Whether an overlay can show it. Yarn's `.pnp.cjs` is a file. */
export function canLend({ source }: Dependency): boolean {
  return statSync(source).isDirectory();
}

/**
 * The user's dependency as an overlay in its own place in the tree, so that its relative links to a workspace's packages
 * lead to the tree's. `folder` becomes a layer that hides the user's caches and settings in it.
 */
export async function lend({ path, source }: Dependency, folder: string): Promise<Content> {
  mkdirSync(folder, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    // To an overlay, the device 0:0 means that a name is gone. Any user may make one.
    if (isLeftOut(entry.name, entry))
      await execa('mknod', [join(folder, entry.name), 'c', '0', '0'], { ...SYSTEM_SHELL, reject: true });
  }
  return { path: join('tree', path), layers: [folder, source], isDependency: true };
}
