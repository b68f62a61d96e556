// Bundles the command into dist/, with a lazy chunk for each command and for the room.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installTools, root } from './install.mjs';
import { speedups } from './speedups.mjs';

installTools();
const { build } = await import('esbuild');

rmSync(join(root, 'dist'), { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { council: 'src/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"' },
  // Bundled CommonJS packages require Node's own modules at run time.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [speedups],
  logLevel: 'warning',
});
