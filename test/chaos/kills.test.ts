// A fix, a phase run and a pair, killed at one write of git's after another, from their start to the delivery of their work.
// Only `npm run test:chaos` runs these; add `-- -t "pair at 7/"` for one.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, inject, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { council } from '../support/cli.ts';
import { changedRepo, injection } from '../support/council.ts';
import { tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { PASS } from '../workflows/pair/support.ts';

const WORK = 'export const users = (db, id) => db.users(id);\n';
/** The calls that change a ref, a worktree or the user's files. `version` is the `setup` and the check. */
const WRITES = ['worktree', 'update-ref', 'symbolic-ref', 'commit-tree', 'apply', 'merge', 'branch', 'version'];
const MOMENTS = Number(inject('killMoments'));
const WORKFLOWS = {
  fix: { start: ['fix'], delivery: [['fix', '--apply']] },
  phase: { start: ['phase', 'run', '--plan', 'PLAN.md'], delivery: [['phase', 'close', '--merge']] },
  pair: {
    start: ['pair', 'start', 'List the users'],
    delivery: ['impl', 'review'].map((seat) => ['pair', 'done', seat]),
  },
};

/** Takes the steps with a `git` that kills the command just before its write number `fatal`, or just after it. */
async function play(kind, fatal = 0, when = 'after') {
  const repo = changedRepo().commit({ 'PLAN.md': '# Users\n\n## Phase 1: List them\nFiles: `src/db.js`\n' });
  const built = { summary: 'Wrote it.', $write: { 'src/db.js': WORK } };
  const maker = {
    fix: built,
    implement: { ...built, verdict: 'FINAL' },
    build: { ...built, status: 'implemented', files_touched: ['src/db.js'] },
  };
  const config = {
    members: ['checker'],
    chairman: 'checker',
    builder: 'maker',
    setup: 'git version',
    done_when: ['git version'],
  };
  const seats = scriptedSeats(
    { maker, checker: { opinion: [opinion([injection()]), opinion()], review: PASS } },
    config,
  );
  const run = (args, env) => council([...args, ...seats.args], { cwd: repo.root, env });
  if (kind === 'fix') await run([]);

  const bin = tempFolder();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const kill = `[ "$call" = ${fatal} ] && kill -9 "$(cat "${bin}/pid")"`;
  const script = [
    `#!/bin/sh\ncase " $* " in ${WRITES.map((name) => `*" ${name} "*`).join('|')}) ;; *) exec "${git}" "$@";; esac`,
    `echo >> "${bin}/calls"; call=$(sed -n '$=' "${bin}/calls")`,
    when === 'before' ? `${kill} && exit 1` : '',
    `"${git}" "$@"; code=$?`,
    when === 'after' ? kill : '',
    'exit $code\n',
  ];
  writeFileSync(join(bin, 'git'), script.join('\n'), { mode: 0o755 });

  const { start, delivery } = WORKFLOWS[kind];
  const steps = [start, ...delivery];
  for (; steps.length > 0; steps.shift()) {
    const command = run(steps[0], { PATH: `${bin}${delimiter}${process.env.PATH}` });
    writeFileSync(join(bin, 'pid'), String(command.pid));
    const { signal, exitCode, stderr } = await command;
    if (signal) break;
    if (exitCode !== 0) throw new Error(stderr);
  }
  return { repo, run, left: steps, calls: readFileSync(join(bin, 'calls')).length };
}

describe.for(Object.keys(WORKFLOWS))('%s', (kind) => {
  let whole;
  const moments = Array.from({ length: MOMENTS }, (_, index) => index + 1);

  test.concurrent.for(moments)(`at %i/${MOMENTS}`, { timeout: 600_000 }, async (moment, { expect }) => {
    whole ??= play(kind);
    const fatal = Math.ceil(((await whole).calls * moment) / MOMENTS);
    const { repo, run, left } = await play(kind, fatal, moment % 2 ? 'before' : 'after');
    const succeed = async (...args) => {
      const { exitCode, stdout, stderr } = await run(args);
      expect(exitCode, `${args.join(' ')}: ${stderr}`).toBe(0);
      return stdout;
    };
    const { runs } = JSON.parse(await succeed('runs', '--format', 'json'));
    const own = runs.filter((one) => one.kind === kind);
    expect(own.length).toBeLessThanOrEqual(1);
    expect(runs.map(({ state }) => state)).not.toContain('running');
    if (moment % 3 === 0) await succeed('runs', 'prune');

    if (left[0] === WORKFLOWS[kind].start && own.length > 0) left[0] = ['resume', own[0].run];
    // A fix that is applied has nothing left to take. What its command did not remove is for `prune`.
    for (const step of own[0]?.state === 'applied' ? [] : left) await succeed(...step);
    await succeed('runs', 'prune', '--keep', '0');

    const worktrees = join((await findFolders(repo.root)).stateFolder, 'worktrees');
    expect(repo.read('src/db.js')).toBe(WORK);
    expect(existsSync(worktrees) ? readdirSync(worktrees) : []).toEqual([]);
    expect([repo.git('branch', '--list', 'council/*'), repo.git('worktree', 'list').split('\n').length]).toEqual([
      '',
      1,
    ]);
    expect(JSON.parse(await succeed('runs', '--format', 'json')).runs).toEqual([]);
    await succeed('audit', 'verify');
  });
});
