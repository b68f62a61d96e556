// Bundles the command into dist/, with a lazy chunk for each command and for the room.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installTools, root } from './install.mjs';
import { noticesOf } from './notices.mjs';
import { speedups } from './speedups.mjs';

installTools();
const { build } = await import('rolldown');

rmSync(join(root, 'dist'), { recursive: true, force: true });
const { output } = await build({
  cwd: root,
  input: { council: 'src/cli/main.ts' },
  platform: 'node',
  // Its main file is UMD, whose requires a bundler cannot follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  external: ['react-devtools-core'],
  transform: {
    target: 'node20',
    define: {
      'process.env.NODE_ENV': '"production"',
      'import.meta.SCANNER_RULES': JSON.stringify(digestScanner()),
    },
  },
  plugins: [speedups],
  preserveEntrySignatures: false,
  checks: { pluginTimings: false },
  output: {
    dir: 'dist',
    format: 'esm',
    // One character beyond ASCII would double the size of a chunk in memory, and slow its parsing.
    minify: { compress: true, mangle: true, codegen: { removeWhitespace: true, asciiOnly: true } },
  },
});
const modules = output.flatMap((chunk) => chunk.moduleIds.map((id) => id.replaceAll('\\', '/')));
// Using `z.core` as a value keeps all of zod, whose translations would slow every start.
const kept = output.flatMap((chunk) =>
  Object.entries(chunk.modules).filter(([, { renderedLength }]) => renderedLength > 0),
);
if (kept.some(([id]) => /zod.*locales[/\\]fr\.js$/.test(id))) {
  throw new Error("zod's locales are in the bundle. Import what you need from 'zod/v4/core' by name.");
}
writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), noticesOf(modules));
chmodSync(join(root, 'dist/council.js'), 0o755);
// The sandbox's helper for Linux. See findHelper in src/proof/sandbox/confine.ts.
for (const arch of ['x64', 'arm64']) {
  const helper = `seccomp/${arch}/apply-seccomp`;
  cpSync(join(root, 'node_modules/@anthropic-ai/sandbox-runtime/vendor', helper), join(root, 'dist', helper));
  chmodSync(join(root, 'dist', helper), 0o755);
}

/** See SCANNER_RULES in src/subject/workspace/secret-blobs.ts. */
function digestScanner() {
  const rules = readdirSync(join(root, 'src/subject/secrets')).map((name) => `src/subject/secrets/${name}`);
  const hash = createHash('sha256');
  for (const path of [...rules, 'src/subject/content.ts', 'package.json']) hash.update(readFileSync(join(root, path)));
  return hash.digest('hex');
}
