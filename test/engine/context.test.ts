import { expect, test, vi } from 'vitest';
import { openContext } from '../../src/engine/context.ts';
import { Desk } from '../../src/engine/desk.ts';
import { shutDown } from '../../src/process/shutdown.ts';
import { plainFolders } from '../config/support.ts';
import { fakeSeatRegistry } from '../support/fake-seats.ts';
import { freeze } from '../support/subject.ts';

test.each([true, false])('a venue and a desk are closed once, by their user (%s) or at shutdown', async (byUser) => {
  const folders = plainFolders();
  const close = vi.fn(async () => {});
  const context = await openContext({ folders, seatRegistry: { ...fakeSeatRegistry({}), close } });
  const desk = new Desk(folders);
  await desk.workspaceOf(await freeze(folders.cwd, 'question'));
  const clear = vi.spyOn(desk, 'clear');
  if (byUser) await Promise.all([context.seatRegistry.close(), desk.clear()]);
  await shutDown();
  expect([close.mock.calls.length, clear.mock.calls.length]).toEqual([1, 1]);
});
