// Installs the locked tools when they are missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function installTools() {
  const wanted = Object.entries(readJson('package.json').devDependencies);
  if (wanted.every(([name, version]) => readJson(`node_modules/${name}/package.json`)?.version === version)) return;
  console.error('Installing what council needs (first run only)…');
  // The settings of a surrounding `npm install -g` or `npm pack --dry-run` reach this process through the environment.
  const undo = ['--global=false', '--dry-run=false', '--prefix', '.', '--include=dev'];
  // With scripts, `prepare` would start this very build again.
  const flags = [...undo, '--ignore-scripts', '--loglevel=error'];
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], {
    cwd: root,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (status !== 0) process.exit(status ?? 1);
}

function readJson(path) {
  try {
    return JSON.parse(readFileSync(join(root, path), 'utf8'));
  } catch {
    return null;
  }
}
