import { expect, onTestFinished, test } from 'vitest';
import { realWorld } from '../../../src/common/world.ts';
import { findFolders } from '../../../src/config/folders.ts';
import { tryLock } from '../../../src/record/lock.ts';
import { pathsOf, runId } from '../../../src/record/runs.ts';
import { nextStep } from '../../../src/workflows/pair/agenda.ts';
import { collapsePair } from '../../../src/workflows/pair/collapse.ts';
import { changePair, createPair, readPair } from '../../../src/workflows/pair/store.ts';
import { tempFolder } from '../../support/repo.ts';

const LIVE = ['waiting', 'working', 'failed'];
const STATES = [...LIVE, 'completed', 'stopped', 'collapsed'];
const site = { folders: await findFolders(tempFolder()), world: realWorld };
const REQUEST = { withSeats: true, reason: 'Wrong task' };

/** A record alone: a collapse touches no worktree. */
async function storedPair(impl, review, error) {
  const id = runId(realWorld.now(), realWorld.token());
  const seat = { participant: { label: 'Seat' } };
  createPair(site, { id, task: 'Task', seats: { impl: seat, review: seat } });
  await changePair(site, id, () => [
    { type: 'moved', seat: 'impl', status: impl, error },
    { type: 'moved', seat: 'review', status: review },
  ]);
  return id;
}

test('every pairing of seat states ends the live seats and skips the others, once', async () => {
  for (const pairing of STATES.flatMap((impl) => STATES.map((review) => [impl, review]))) {
    const id = await storedPair(...pairing);
    const expected = pairing.map((state) =>
      LIVE.includes(state) ? { result: 'ended', state: 'collapsed' } : { result: 'skipped', state },
    );
    expect(await collapsePair(site, id, REQUEST), pairing.join()).toMatchObject({ ok: true, seats: expected });
    const { entries } = readPair(site.folders, id);
    const again = await collapsePair(site, id, { withSeats: true });
    expect(again.seats.map(({ result }) => result)).toEqual(['skipped', 'skipped']);
    expect(readPair(site.folders, id).entries).toBe(entries);
  }
});

test('a seat whose driver does not let go fails the collapse, and a rerun converges with the first reason', async () => {
  const id = await storedPair('working', 'waiting');
  const release = tryLock(pathsOf(site.folders, id).lock);
  onTestFinished(release);
  const first = await collapsePair(site, id, { ...REQUEST, patienceMs: 0 });
  expect(first).toMatchObject({ ok: false, seats: [{ result: 'failed' }, { result: 'ended' }] });
  release();
  const second = await collapsePair(site, id, { withSeats: true, reason: 'Another', kind: 'superseded' });
  expect(second).toMatchObject({ ok: true, reason: 'Wrong task', reason_kind: 'abandoned' });
  expect(readPair(site.folders, id).errors).toHaveLength(1);
});

test('without its seats, a collapse only keeps new turns from beginning', async () => {
  const id = await storedPair('waiting', 'working');
  await expect(collapsePair(site, id, {})).rejects.toThrow('needs a reason');
  expect(nextStep(readPair(site.folders, id), 'impl')).toEqual({ type: 'build' });
  const { seats } = await collapsePair(site, id, { reason: 'Enough' });
  expect(seats).toMatchObject([{ result: 'left' }, { result: 'left', state: 'working' }]);
  expect(nextStep(readPair(site.folders, id), 'impl')).toBeNull();
});

test("a collapse inherits a seat's error as its reason", async () => {
  const id = await storedPair('stopped', 'waiting', { kind: 'verification_blocked', reason: 'Lint fails.' });
  const result = await collapsePair(site, id, { withSeats: true });
  expect(result).toMatchObject({ reason: 'Lint fails.', reason_kind: 'verification_blocked' });
});
