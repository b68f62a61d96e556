// npm keeps the developer's environment, to reach the registry. council itself runs isolated, as in every test.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll } from 'vitest';
import { isolate } from '../support/environment.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BASH = execFileSync('sh', ['-c', 'command -v bash'], { encoding: 'utf8' }).trim();

// What `npm run` and vitest add would lend the clone this checkout's tools and settings.
const LENT = /^(npm_(?!config_(registry|.*proxy|ca|userconfig))|INIT_CWD$|NODE_(ENV|PATH)$|VITEST)/;
const outer = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LENT.test(name)));
const PATH = outer.PATH.split(delimiter)
  .filter((folder) => !folder.endsWith(join('node_modules', '.bin')))
  .join(delimiter);
const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' });

afterAll(isolate());

const env = { ...outer, PATH, npm_config_cache: tempFolder(), npm_config_prefer_offline: 'true' };

/** Runs npm, npx or a script that calls them. A failure throws. */
export function withNpm(command, args, options) {
  return execa(command, args, { env, extendEnv: false, stdin: 'ignore', all: true, ...options });
}

/** The working tree's files, committed to a repository of their own. */
export const source = createRepo(null);
for (const path of listed.split('\0'))
  if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(source.root, path));
source.commit();

export function freshClone() {
  const folder = tempFolder();
  source.git('clone', '-q', '.', folder);
  return folder;
}

/** A branch with a critical fault, and a seat that finds it. */
export function faultyBranch() {
  const quote = 'export const answer = eval(request.body);';
  const finding = { path: 'app.js', line: 1, quote, title: 'Runs input', dimension: 'security', severity: 'critical' };
  const repo = createRepo()
    .branch('work')
    .commit({ 'app.js': `${quote}\n` });
  return { repo, seats: scriptedSeats({ one: { default: opinion([finding]) } }) };
}
