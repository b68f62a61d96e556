// Installs the real CLIs that the vendor suite runs into .vendors/, apart from the package's own dependencies.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.mjs';

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@openai/codex': '0.177.4',
  // The last that runs on Node 20.
  '@qwen-code/qwen-code': '0.15.10',
};

const folder = join(root, '.vendors');
const stamp = join(folder, 'installed.json');
const manifest = JSON.stringify({ private: true, dependencies: PINNED });

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
  console.error('Installing the vendor CLIs into .vendors/ (first run only)…');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  run([process.env.npm_execpath, 'install', '--prefix', '.', '--ignore-scripts', '--loglevel=error']);
  // The one install script that is needed: it puts Claude's native binary in place.
  run(['node_modules/@anthropic-ai/claude-code/install.cjs']);
  writeFileSync(stamp, manifest);
}

function run(args) {
  const { status } = spawnSync(process.execPath, args, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}
