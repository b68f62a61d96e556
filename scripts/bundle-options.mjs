import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.mjs';

/** What rolldown reads, and how. */
export const BUNDLE_OPTIONS = {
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
  preserveEntrySignatures: false,
  checks: { pluginTimings: false },
};

/** See SCANNER_RULES in src/subject/workspace/secret-blobs.ts. */
function digestScanner() {
  const rules = readdirSync(join(root, 'src/subject/secrets')).map((name) => `src/subject/secrets/${name}`);
  const hash = createHash('sha256');
  for (const path of [...rules, 'src/subject/content.ts', 'package.json']) hash.update(readFileSync(join(root, path)));
  return hash.digest('hex');
}
