// Bundles the command into dist/, with a lazy chunk for each command and for the room.
import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUNDLE_OPTIONS } from './bundle-options.mjs';
import { installTools, root } from './install.mjs';
import { noticesOf } from './notices.mjs';
import { sourceOf } from './source.mjs';

installTools();
const { build } = await import('rolldown');

rmSync(join(root, 'dist'), { recursive: true, force: true });
const { output } = await build({
  ...BUNDLE_OPTIONS,
  output: {
    dir: 'dist',
    format: 'esm',
    // One character beyond ASCII would double the size of a chunk in memory, and slow its parsing.
    minify: { compress: true, mangle: true, codegen: { removeWhitespace: true, asciiOnly: true } },
    // Left alone, what a review needs is split into some 70 files, and Node spends longer finding than reading them.
    // Each group takes all that its module imports, unless a group above has it.
    codeSplitting: {
      groups: [
        // Not in the entry, which is still waiting for the chunks that import it.
        { name: 'version', test: /(?<!node_modules.*)package\.json$/ },
        { name: 'program', test: /cli[/\\]program\.ts$/ },
        { name: 'review', test: /cli[/\\]convene\.ts$/ },
      ],
    },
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
// For `council init --ci`.
writeFileSync(join(root, 'dist/source.txt'), sourceOf(root) ?? '');
chmodSync(join(root, 'dist/council.js'), 0o755);
// The sandbox's helper for Linux. See findHelper in src/proof/sandbox/confine.ts.
for (const arch of ['x64', 'arm64']) {
  const helper = `seccomp/${arch}/apply-seccomp`;
  cpSync(join(root, 'node_modules/@anthropic-ai/sandbox-runtime/vendor', helper), join(root, 'dist', helper));
  chmodSync(join(root, 'dist', helper), 0o755);
}
