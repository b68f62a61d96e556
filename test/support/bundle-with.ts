import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };
import { BUNDLE_OPTIONS } from '../../scripts/bundle-options.mjs';
import { tempFolder } from './repo.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LAST_ENTRY = /(?=\];\s+export async function loadWorkflow)/;

/** Bundles the product as it would be with one more line in its registry, and gives the command's file. */
export async function bundleWithWorkflow(line) {
  const folder = tempFolder();
  for (const name of manifest.files.filter((one) => /^[a-z]+$/.test(one) && one !== 'dist'))
    symlinkSync(join(ROOT, name), join(folder, name), 'junction');
  const addLine = {
    name: 'add-line',
    transform: { filter: { id: /workflows[/\\]registry\.ts$/ }, handler: (code) => code.replace(LAST_ENTRY, line) },
  };
  const output = {
    dir: join(folder, 'dist'),
    format: 'esm',
    entryFileNames: '[name].mjs',
    chunkFileNames: '[name]-[hash].mjs',
  };
  await build({ ...BUNDLE_OPTIONS, plugins: [addLine], output });
  return join(folder, 'dist/council.mjs');
}
