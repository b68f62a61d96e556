import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { tempFolder } from './repo.ts';

/** A place of its own, outside any repository. */
export function emptyFolders() {
  const home = tempFolder();
  return { cwd: home, repository: null, settingsFolder: home, stateFolder: join(home, 'state') };
}

/** Bundles a program that imports from src/, so that a test can run it in a real process. Gives its path. */
export function programOf(contents) {
  const outfile = join(tempFolder(), 'program.mjs');
  const resolveDir = fileURLToPath(new URL('../../src', import.meta.url));
  const banner = { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" };
  buildSync({
    stdin: { contents, resolveDir },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    format: 'esm',
    banner,
  });
  return outfile;
}
