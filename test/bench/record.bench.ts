import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { realWorld } from '../../src/common/world.ts';
import { startRun } from '../../src/engine/store/store.ts';
import { reviewEntry, summaryOf } from '../../src/engine/store/summary.ts';
import { getPointer } from '../../src/record/pointers.ts';
import { pathsOf, runId } from '../../src/record/runs.ts';
import { fillChain } from '../support/audit-chain.ts';
import { councilJson } from '../support/cli.ts';
import { changedRepo, reviewed, startOf } from '../support/reviewed.ts';

const RUNS = 2000;
const RECORDS = 50_000;

export async function measure() {
  const [small, large] = [await changedRepo(), await changedRepo()];
  await reviewed(small);
  await fill(large.folders, (await reviewed(large)).run.state);

  const command = (args, check) => async (change) => {
    const { json } = await councilJson(args, { cwd: change.repo.root });
    if (change === large && !check(json)) throw new Error(`council ${args.join(' ')} missed part of the record.`);
  };
  const withinASecond = async (what, work) => {
    const [full, empty] = await compare(work, [large, small], 5);
    return { what, value: ms(full), baseline: `${ms(empty)} with one run`, target: '1,000 ms', met: full <= 1000 };
  };
  const rows = [
    await withinASecond(
      '`runs --all`, 2,000 runs',
      command(['runs', '--all'], ({ runs }) => runs.length === RUNS),
    ),
    await withinASecond(
      '`audit verify`, 50,000 reviews',
      command(['audit', 'verify'], ({ ok, records }) => ok && records === RECORDS),
    ),
  ];

  const start = await startOf(large);
  const storeRun = async ({ folders }) => {
    await getPointer(folders, 'previous');
    const { run, close } = startRun(start, { folders, world: realWorld });
    run.emit({ type: 'ended', how: 'finished' });
    await close();
  };
  const [full, empty] = await compare(storeRun, [large, small], 31);
  const what = 'Starting, ending and auditing a run beside that record';
  return [
    ...rows,
    {
      what,
      value: ms(full),
      baseline: `${ms(empty)} with few runs`,
      target: '1.25× at most',
      met: full <= empty * 1.25,
    },
  ];
}

/** Copies one real run and its audit record until the record is large. */
async function fill(folders, state) {
  const log = readFileSync(pathsOf(folders, state.id).log('review'));
  for (let n = 1; n < RUNS; n++) {
    const id = runId(state.startedAt - n * 60_000, '000');
    const paths = pathsOf(folders, id);
    mkdirSync(paths.folder);
    writeFileSync(paths.log('review'), log);
    writeFileSync(paths.summary, JSON.stringify({ format: 1, ...summaryOf(state), id }));
  }
  const entry = reviewEntry(state);
  await fillChain(folders, RECORDS, () => entry);
}

/** The median time of `work` on each subject, taken in turns. */
async function compare(work, subjects, times) {
  const samples = subjects.map(() => []);
  for (let n = 0; n < times; n++) {
    for (const [index, subject] of subjects.entries()) {
      const began = performance.now();
      await work(subject);
      samples[index].push(performance.now() - began);
    }
  }
  return samples.map((list) => list.sort((a, b) => a - b)[times >> 1]);
}

function ms(time) {
  return `${time.toFixed(time < 100 ? 1 : 0)} ms`;
}
