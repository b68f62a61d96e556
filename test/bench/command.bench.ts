// The built command from start to exit, with seats that answer at once: so all of the time is council's own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { council } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { bareNode, findingIn, ratioRow, realSource, timeInTurn } from '../support/timing.ts';

export async function measure() {
  const [small, large] = [5000, 1_750_000].map(project);
  const run =
    ({ cwd, config }, ...args) =>
    async () => {
      const { exitCode, stderr } = await council([...args, '--config', config], { cwd });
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
  const targets = { '`--version`': 2, '`--help`': 3, 'a reused result': 10 };
  return Object.entries(times).map(([what, ms]) => ratioRow(what, ms, ['bare Node', node], targets[what]));
}

function project(bytes) {
  const files = realSource(bytes);
  const folder = tempFolder();
  const answer = join(folder, 'answer.json');
  writeFileSync(answer, JSON.stringify(opinion([findingIn(...Object.entries(files)[0])])));
  const seat = { type: 'command', command: ['sh', '-c', `cat >/dev/null; cat '${answer}'`] };
  const config = join(folder, 'config.yaml');
  writeFileSync(config, JSON.stringify({ members: ['a', 'b'], chairman: 'c', seats: { a: seat, b: seat, c: seat } }));
  return { cwd: createRepo().branch('feature').commit(files).root, config };
}
