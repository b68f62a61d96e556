import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { createRun, holdRun } from '../../src/record/held-run.ts';
import { tryLock, withLock } from '../../src/record/lock.ts';
import { readLog } from '../../src/record/log.ts';
import { getPointer, pointersFolder, setPointer } from '../../src/record/pointers.ts';
import { prunableRuns, removeRuns } from '../../src/record/prune/runs.ts';
import { findRun, listRuns, pathsOf } from '../../src/record/runs.ts';
import { emptyPlace, programOf } from '../support/record.ts';

const NOW = Date.UTC(2027, 0, 1);

function stored(place, at = NOW, { log = 'review', ...summary } = {}) {
  const held = createRun(place, log, { now: () => at, token: () => 'aaaaaaaa' }, () => ({ n: 0 }));
  held.summarize({ id: held.id, kind: 'council', outcome: 'pass', parent: null, ...summary });
  held.close();
  return held.id;
}

test('ids sort by age, never collide, and answer to a unique prefix', async () => {
  const place = emptyPlace();
  const ids = [stored(place), stored(place), stored(place, NOW + 60_000)];
  expect((await listRuns(place)).map(({ id }) => id)).toEqual(ids.toReversed());
  expect(findRun(place, null, 'review')).toBe(ids[2]);
  expect(findRun(place, ids[2].slice(0, 6).toUpperCase(), 'review')).toBe(ids[2]);
  expect(() => findRun(place, ids[0].slice(0, 3), 'review')).toThrow('begins 3 runs');
  for (const prefix of ['', '../x', 'zz']) expect(() => findRun(place, prefix, 'review')).toThrow('No stored run');
});

test("a workflow's own log is kept apart from reviews, and runs on without a process", async () => {
  const place = emptyPlace();
  const review = stored(place);
  const phase = stored(place, NOW + 1000, { log: 'phase', kind: 'phase', outcome: 'running' });
  expect([findRun(place, null, 'review'), findRun(place, null, 'phase')]).toEqual([review, phase]);
  expect(() => findRun(place, phase, 'review')).toThrow('holds no review');
  expect(await listRuns(place, { kind: 'phase' })).toMatchObject([{ id: phase, outcome: 'running' }]);
});

test('a run is private to its user', () => {
  const place = emptyPlace();
  const { folder, summary, log } = pathsOf(place, stored(place));
  const modes = [place.stateFolder, folder, summary, log('review')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
});

test('a killed writer loses only its half-written line, and its lock is taken over at once', async () => {
  const place = emptyPlace();
  const id = stored(place, NOW, { outcome: 'running' });
  const program = programOf(`
    import { holdRun } from './record/held-run.ts';
    holdRun(${JSON.stringify(place)}, '${id}', 'review').append({ n: 1 });
    console.log('held');
    setInterval(() => {}, 1000);`);
  const child = execa(process.execPath, [program], { reject: false });
  await once(child.stdout, 'data');
  const whileAlive = await listRuns(place);
  try {
    expect(() => holdRun(place, id, 'review')).toThrow(`open in process ${child.pid}`);
  } finally {
    child.kill('SIGKILL');
  }
  await child;
  expect([whileAlive, await listRuns(place)]).toMatchObject([[{ outcome: 'running' }], [{ outcome: 'interrupted' }]]);

  const log = pathsOf(place, id).log('review');
  appendFileSync(log, '{"n":2,"text":"a long line that was cut off');
  const held = holdRun(place, id, 'review');
  held.append({ n: 3 });
  held.close();
  expect(readLog(log)).toEqual([{ n: 0 }, { n: 1 }, { n: 3 }]);
});

test('a newer format and a damaged line are each named', () => {
  const place = emptyPlace();
  const log = pathsOf(place, stored(place)).log('review');
  appendFileSync(log, 'garbage\n');
  expect(() => readLog(log)).toThrow('Line 3');
  writeFileSync(log, readFileSync(log, 'utf8').replace('"format":1', '"format":2'));
  expect(() => readLog(log)).toThrow('newer council');
});

test('a lock admits one caller at a time, and is let go when the work fails', async () => {
  const lock = join(emptyPlace().stateFolder, 'lock');
  await expect(withLock(lock, () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  let total = 0;
  const increment = async () => {
    const seen = total;
    await sleep(1);
    total = seen + 1;
  };
  await Promise.all(Array.from({ length: 5 }, () => withLock(lock, increment)));
  expect(total).toBe(5);
});

test('a holder on another machine keeps its lock until it falls silent', () => {
  const lock = join(emptyPlace().stateFolder, 'lock');
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, '1-elsewhere-0'), '');
  expect(tryLock(lock)).toBeNull();
  utimesSync(join(lock, '1-elsewhere-0'), 1, 1);
  expect(tryLock(lock)).toBeTypeOf('function');
});

test('pruning spares what is new, open or part of a running workflow, and leaves no pointer dangling', async () => {
  const place = emptyPlace();
  const phase = stored(place, NOW, { log: 'phase', outcome: 'running' });
  stored(place, NOW + 1, { parent: phase });
  const open = holdRun(place, stored(place, NOW + 2), 'review');
  const [old, recent] = [stored(place, NOW + 3), stored(place, NOW + 9000)];
  await setPointer(place, 'old', old);
  await setPointer(place, 'recent', recent);

  expect(await prunableRuns(place, { keep: 0, before: NOW + 5000 })).toEqual([old]);
  expect(await prunableRuns(place, { keep: 1, before: NOW + 99_000 })).toEqual([old]);
  expect(removeRuns(place, [old, open.id])).toEqual([old]);
  expect([await getPointer(place, 'old'), await getPointer(place, 'recent')]).toEqual([null, recent]);
  expect(readdirSync(pointersFolder(place))).toHaveLength(1);
  open.close();
});
