import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Journal } from '../../src/record/journal.ts';
import { tryLock, withLock } from '../../src/record/lock.ts';
import { getPointer, pointersFolder, setPointer } from '../../src/record/pointers.ts';
import { prunableRuns, removeRuns } from '../../src/record/prune/runs.ts';
import { findRun, listRuns, pathsOf } from '../../src/record/runs.ts';
import { runsInUse } from '../../src/workflows/stored-runs.ts';
import { emptyFolders, programOf } from '../support/record.ts';

const NOW = Date.UTC(2027, 0, 1);

/** Its first event is its summary. */
const kindOf = (name) => ({ name, fold: ([first], before) => before ?? first, summarize: (first) => first });
const openRun = (folders, id) => new Journal(kindOf('review'), folders, id);

function stored(folders, at = NOW, { log = 'review', ...summary } = {}) {
  const world = { now: () => at, token: () => 'aaaaaaaa' };
  const first = (id) => ({ id, n: 0, kind: 'council', outcome: 'pass', parent: null, ...summary });
  const journal = Journal.create(kindOf(log), { folders, world }, first);
  journal.release();
  return journal.id;
}

test('ids sort by age, never collide, and answer to a unique prefix', async () => {
  const folders = emptyFolders();
  const ids = [stored(folders), stored(folders), stored(folders, NOW + 60_000)];
  expect(listRuns(folders).map(({ id }) => id)).toEqual(ids.toReversed());
  expect(findRun(folders, null, 'review')).toBe(ids[2]);
  expect(findRun(folders, ids[2].slice(0, 6).toUpperCase(), 'review')).toBe(ids[2]);
  expect(() => findRun(folders, ids[0].slice(0, 3), 'review')).toThrow('begins 3 runs');
  for (const prefix of ['', '../x', 'zz']) expect(() => findRun(folders, prefix, 'review')).toThrow('No stored run');
});

test("a workflow's own log is kept apart from reviews, and runs on without a process", async () => {
  const folders = emptyFolders();
  const review = stored(folders);
  const phase = stored(folders, NOW + 1000, { log: 'phase', kind: 'phase', outcome: 'running' });
  expect([findRun(folders, null, 'review'), findRun(folders, null, 'phase')]).toEqual([review, phase]);
  expect(() => findRun(folders, phase, 'review')).toThrow('holds no review');
  expect(listRuns(folders, ({ kind }) => kind === 'phase')).toMatchObject([{ id: phase, outcome: 'running' }]);
});

test('a run is private to its user', () => {
  const folders = emptyFolders();
  const { folder, summary, log } = pathsOf(folders, stored(folders));
  const modes = [folders.stateFolder, folder, summary, log('review')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
});

test('a killed writer loses only its half-written line, and its lock is taken over at once', async () => {
  const folders = emptyFolders();
  const id = stored(folders, NOW, { outcome: 'running' });
  const program = programOf(`
    import { Journal } from './record/journal.ts';
    new Journal((${String(kindOf)})('review'), ${JSON.stringify(folders)}, '${id}').hold().append({ n: 1 });
    console.log('held');
    setInterval(() => {}, 1000);`);
  const child = execa(process.execPath, [program], { reject: false });
  await once(child.stdout, 'data');
  const whileAlive = listRuns(folders);
  try {
    expect(() => openRun(folders, id).hold()).toThrow(`open in process ${child.pid}`);
  } finally {
    child.kill('SIGKILL');
  }
  await child;
  expect([whileAlive, listRuns(folders)]).toMatchObject([[{ outcome: 'running' }], [{ outcome: 'interrupted' }]]);

  const log = pathsOf(folders, id).log('review');
  appendFileSync(log, '{"n":2,"text":"a long line that was cut off');
  const held = openRun(folders, id).hold();
  held.append({ n: 3 });
  held.release();
  expect(openRun(folders, id).events.map(({ n }) => n)).toEqual([0, 1, 3]);
});

test('a reader takes in only what was appended since, from any writer, and never half a line', async () => {
  const folders = emptyFolders();
  const id = stored(folders);
  const [reader, one, other] = [1, 2, 3].map(() => openRun(folders, id));
  await Promise.all([one, other, one].map((writer) => writer.change(() => ({ n: writer.events.length }))));
  appendFileSync(pathsOf(folders, id).log('review'), '{"n":');
  expect([reader.refresh(), reader.refresh()]).toEqual([true, false]);
  expect(reader.events.map(({ n }) => n)).toEqual([0, 1, 2, 3]);
});

test('a newer format and a damaged line are each named', () => {
  const folders = emptyFolders();
  const log = pathsOf(folders, stored(folders)).log('review');
  appendFileSync(log, 'garbage\n');
  expect(() => openRun(folders, null)).toThrow('Line 3');
  writeFileSync(log, readFileSync(log, 'utf8').replace('"format":1', '"format":2'));
  expect(() => openRun(folders, null)).toThrow('newer council');
});

test('a lock admits one caller at a time, and is let go when the work fails', async () => {
  const lock = join(emptyFolders().stateFolder, 'lock');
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
  const lock = join(emptyFolders().stateFolder, 'lock');
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, '1-elsewhere-0'), '');
  expect(tryLock(lock)).toBeNull();
  utimesSync(join(lock, '1-elsewhere-0'), 1, 1);
  expect(tryLock(lock)).toBeTypeOf('function');
});

test('pruning spares what is new, open or part of a running workflow, and leaves no pointer dangling', async () => {
  const folders = emptyFolders();
  const phase = stored(folders, NOW, { log: 'phase', outcome: 'running' });
  stored(folders, NOW + 1, { parent: phase });
  const open = openRun(folders, stored(folders, NOW + 2)).hold();
  const [old, recent] = [stored(folders, NOW + 3), stored(folders, NOW + 9000)];
  await setPointer(folders, 'old', old);
  await setPointer(folders, 'recent', recent);

  expect(prunableRuns(folders, { keep: 0, before: NOW + 5000, inUse: await runsInUse(folders) })).toEqual([old]);
  expect(prunableRuns(folders, { keep: 1, before: NOW + 99_000, inUse: await runsInUse(folders) })).toEqual([old]);
  expect(removeRuns(folders, [old, open.id])).toEqual([old]);
  expect([await getPointer(folders, 'old'), await getPointer(folders, 'recent')]).toEqual([null, recent]);
  expect(readdirSync(pointersFolder(folders))).toHaveLength(1);
  open.release();
});
