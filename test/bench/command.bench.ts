// The built command from start to exit, with seats that answer at once: so all of the time is council's own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { council, councilJson } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { bareNode, findingIn, instantSeats, ratioRow, realSource, timeInTurn } from '../support/timing.ts';

export async function measure() {
  const [small, large] = [5000, 1_750_000].map(project);
  const run =
    ({ cwd, seats }, ...args) =>
    async () => {
      const { exitCode, stderr } = await council([...args, ...seats], { cwd });
      if (exitCode > 1) throw new Error(stderr);
    };
  await run(small)();
  await run(large)();
  const [smallResult, largeResult] = [await opener(small), await opener(large)];
  const { node, ...times } = await timeInTurn({
    node: bareNode,
    '`--version`': () => council(['--version']),
    '`--help`': () => council(['--help']),
    'a reused result': run(small),
    'a reused result, 1.9 MB': run(large),
    '`--dry-run`, 5 KB': run(small, '--dry-run', '--fresh'),
    'plain council, three stages, 5 KB': run(small, '--fresh'),
    '`--mode ci`, three stages, 5 KB': run(small, '--fresh', '--mode', 'ci'),
    '`--mode ci`, three stages, 1.9 MB': run(large, '--fresh', '--mode', 'ci'),
    '`show`': run(small, 'show'),
    '`show` as Markdown, 1.9 MB': run(large, 'show', '--format', 'markdown'),
    '`open result.json`, 5 KB': smallResult,
    '`open result.json`, 1.9 MB': largeResult,
    'the demo in plain mode, with a proof': () => council(['demo'], { cwd: small.cwd }),
  });
  const targets = { '`--version`': 2, '`--help`': 3, 'a reused result': 13 };
  return Object.entries(times).map(([what, ms]) => ratioRow(what, ms, ['bare Node', node], targets[what]));
}

/** Each call opens a result that is new to the record, as a CI job's is. */
async function opener({ cwd, seats }) {
  const { json } = await councilJson(seats, { cwd });
  const file = join(tempFolder(), 'result.json');
  let opened = 0;
  return async () => {
    writeFileSync(file, JSON.stringify({ ...json, run: `job${opened++}` }));
    const { exitCode, stderr } = await council(['open', file], { cwd });
    if (exitCode > 1) throw new Error(stderr);
  };
}

function project(bytes) {
  const files = realSource(bytes);
  const [first] = Object.entries(files);
  // A citation that fails calls for all three stages.
  const misquoted = findingIn(...first, { title: 'A stale name', quote: 'no such line', severity: 'low' });
  const seats = instantSeats({ default: opinion([findingIn(...first), misquoted]) });
  return { cwd: createRepo().branch('feature').commit(files).root, seats };
}
