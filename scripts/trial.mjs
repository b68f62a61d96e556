// Bundles trial/ apart from the shipped command, and runs it. See docs/trial.md.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BUNDLE_OPTIONS } from './bundle-options.mjs';
import { installTools, root } from './install.mjs';

installTools();
const { build } = await import('rolldown');

// One folder below the root, as src/assets.ts expects. Each process has its own, since several may start at once.
const file = join(root, '.bench', `trial-${process.pid}.mjs`);
await build({
  ...BUNDLE_OPTIONS,
  input: 'trial/main.ts',
  preserveEntrySignatures: 'strict',
  output: { file, codeSplitting: false },
});
const { main } = await import(pathToFileURL(file).href).finally(() => rmSync(file));
// npm starts a script at the package's top, and the user's paths are from where they stood.
if (process.env.npm_lifecycle_event === 'trial') process.chdir(process.env.INIT_CWD ?? '.');
await main(process.argv.slice(2));
