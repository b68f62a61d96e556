import { expect, test, vi } from 'vitest';
import { Desk } from '../../src/engine/desk.ts';
import { openVenue } from '../../src/engine/venue.ts';
import { shutDown } from '../../src/process/shutdown.ts';
import { folderPlace } from '../config/support.ts';
import { fakeBench } from '../support/fake-bench.ts';
import { freeze } from '../support/subject.ts';

test.each([true, false])('a venue and a desk are closed once, by their user (%s) or at shutdown', async (byUser) => {
  const place = folderPlace();
  const close = vi.fn(async () => {});
  const venue = await openVenue({ place, bench: { ...fakeBench({}), close } });
  const desk = new Desk(place);
  await desk.workspaceOf(await freeze(place.cwd, 'question'));
  const clear = vi.spyOn(desk, 'clear');
  if (byUser) await Promise.all([venue.bench.close(), desk.clear()]);
  await shutDown();
  expect([close.mock.calls.length, clear.mock.calls.length]).toEqual([1, 1]);
});
