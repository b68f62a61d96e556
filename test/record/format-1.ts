// Each fixture is a repository and its COUNCIL_HOME as format 1 left them, file by file. Never regenerate one.
// Nothing here comes from src/, so that the state lies where format 1 put it, whatever the product calls it now.
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { parse } from 'yaml';
import { councilJson } from '../support/cli.ts';
import { repoAt, tempFolder, writeFiles } from '../support/repo.ts';
import { PLAYER } from '../support/seats.ts';

const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
const stateOf = (top) => `${top}/home/repositories/project-${digest(`${top}/project/.git`).slice(0, 10)}`;

/** Every name that format 1 derives from where things lie, each before those that it contains. */
function namesUnder(top, worktrees) {
  const gitFile = (name) => Buffer.from(`gitdir: ${top}/project/.git/worktrees/${name}\n`).toString('base64');
  return [
    digest(`${top}/project/.git`),
    basename(stateOf(top)),
    digest(`phase ${top}/project`),
    ...worktrees.map((name) => digest([0o100644, gitFile(name)])),
    top,
  ];
}

function unpack(name, top) {
  const text = readFileSync(new URL(`fixtures/format-1-workflows/${name}.yaml`, import.meta.url), 'utf8');
  const files = parse(text, { customTags: ['binary'] });
  const worktrees = Object.keys(files).flatMap(
    (path) => /^project\/\.git\/worktrees\/(.+)\/gitdir$/.exec(path)?.[1] ?? [],
  );
  const [stored, here] = [`/tmp/format-1/${name}`, top].map((folder) => namesUnder(folder, worktrees));
  const move = (text) => stored.reduce((moved, old, index) => moved.replaceAll(old, here[index]), text);
  for (const [path, content] of Object.entries(files)) {
    const file = join(top, move(path));
    mkdirSync(content === null ? file : dirname(file), { recursive: true });
    if (content === null) continue;
    // The audit chain is sealed, so it keeps its bytes.
    writeFileSync(file, typeof content === 'string' && !path.endsWith('audit.jsonl') ? move(content) : content);
    chmodSync(file, 0o644);
  }
}

/** Lays a fixture out in a new folder. Its seats, `maker` and `checker`, play these scripts from now on. */
export function restore(name, { maker = {}, checker = {} } = {}) {
  const top = tempFolder();
  unpack(name, top);
  const bin = tempFolder();
  writeFiles(bin, { 'maker.json': JSON.stringify(maker), 'checker.json': JSON.stringify(checker) });
  writeFileSync(join(bin, 'scripted-seat'), `#!/bin/sh\nexec node "${PLAYER}" "${bin}/$1.json"\n`, { mode: 0o755 });
  const repo = repoAt(join(top, 'project'));
  const env = {
    COUNCIL_HOME: join(top, 'home'),
    COUNCIL_AUDIT_KEY: 'a-key-for-the-format-1-fixture-only',
    PATH: `${bin}${delimiter}${process.env.PATH}`,
  };
  return {
    repo,
    /** The ids of the stored runs, inner ones included, oldest first. */
    runs: readdirSync(join(stateOf(top), 'runs')).sort(),
    council: (...args) => councilJson(args, { cwd: repo.root, env }),
    prompts: (seat) => readFileSync(join(bin, `${seat}.json.log`), 'utf8'),
  };
}
