// The built command from start to exit, with seats that answer at once: so all of the time is council's own.
import { council } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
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
  });
  const targets = { '`--version`': 2, '`--help`': 3, 'a reused result': 13 };
  return Object.entries(times).map(([what, ms]) => ratioRow(what, ms, ['bare Node', node], targets[what]));
}

function project(bytes) {
  const files = realSource(bytes);
  const [first] = Object.entries(files);
  // A citation that fails calls for all three stages.
  const misquoted = findingIn(...first, { title: 'A stale name', quote: 'no such line', severity: 'low' });
  const seats = instantSeats({ default: opinion([findingIn(...first), misquoted]) });
  return { cwd: createRepo().branch('feature').commit(files).root, seats };
}
