// A full council on the real CLIs and instant mocks, against starting each CLI afresh for each stage.
import { resolve } from 'node:path';
import { execa } from 'execa';
import { mockVendors } from '../vendors/clis.ts';
import { createChange, review } from '../vendors/review.ts';

const ROUNDS = 5;
const TARGET = 0.4;
const STAGES = [
  { request: 'Give your opinion.', names: ['gemini', 'codex'] },
  { request: 'Cross-review.', names: ['gemini', 'codex'] },
  { request: 'You chair.', names: ['claude'] },
];
const ONE_SHOT = {
  gemini: ['-o', 'stream-json', '--skip-trust'],
  codex: ['exec', '--json', '-s', 'read-only', '-'],
  claude: ['-p', '--output-format', 'stream-json', '--verbose'],
};

export async function measure() {
  const repo = createChange();
  const contenders = [convene, startAfresh];
  const homes = await Promise.all(contenders.map(() => mockVendors({ gemini: review, codex: review, claude: review })));
  const times = contenders.map(() => []);
  // Round 0 fills each home's caches, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, contender] of contenders.entries()) {
      const { env, apis } = homes[index];
      const start = performance.now();
      await contender({ cwd: repo.root, env, input: '' }, repo);
      if (round > 0) times[index].push(performance.now() - start);
      const calls = Object.values(apis).flatMap(({ requests }) => requests.splice(0));
      if (calls.length !== 5) throw new Error(`${contender.name} made ${calls.length} model calls, not 5`);
    }
  }
  for (const home of homes) home.close();

  const [warm, fresh] = times.map((series) => series.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
  return [
    {
      what: 'A full council through the real CLIs, from start to exit',
      value: `${Math.round(warm)} ms, ${(warm / fresh).toFixed(2)} of the baseline`,
      baseline: `${Math.round(fresh)} ms starting each CLI afresh for each stage`,
      target: `at most ${TARGET}`,
      met: warm / fresh <= TARGET,
    },
  ];
}

function convene(options) {
  return execa('node', [resolve('dist/council.js'), 'review this change', '--fresh', '--format', 'json'], options);
}

async function startAfresh(options, repo) {
  for (const { request, names } of STAGES) {
    const input = `${request}\n${repo.read('src/users.js')}`;
    await Promise.all(names.map((name) => execa(name, ONE_SHOT[name], { ...options, input })));
  }
}
