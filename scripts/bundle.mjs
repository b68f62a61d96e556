// Bundles the command into dist/, with a lazy chunk for each command and for the room.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installTools, root } from './install.mjs';
import { noticesOf } from './notices.mjs';
import { speedups } from './speedups.mjs';

installTools();
const { build } = await import('esbuild');

rmSync(join(root, 'dist'), { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { council: 'src/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Its main file is UMD, whose requires a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"', SHIPPED_YAML: JSON.stringify(await parseShippedYaml()) },
  // Bundled CommonJS packages require Node's own modules at run time.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [speedups],
  metafile: true,
  logLevel: 'warning',
});
refuseZodLocales(metafile);
writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), noticesOf(metafile));

/** See SHIPPED_YAML in src/config/yaml/file.ts. */
async function parseShippedYaml() {
  const { parse } = await import('yaml');
  const texts = ['presets', 'policies'].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith('.yaml'))
      .map((name) => readFileSync(join(root, folder, name), 'utf8')),
  );
  return Object.fromEntries(texts.map((text) => [text, JSON.stringify(parse(text, { merge: true }))]));
}

/** Some uses of zod keep its whole namespace, and then every command would load its messages in all languages. */
function refuseZodLocales({ outputs }) {
  const locales = Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([path, { bytesInOutput }]) => bytesInOutput > 0 && /\/zod\/.*\/locales\/(?!en\.js)/.test(path));
  if (locales.length === 0) return;
  throw new Error(
    `The bundle holds ${locales.length} of zod's locales. Write \`import * as z from 'zod'\`, and use neither \`z\` nor \`z.core\` as a value.`,
  );
}
