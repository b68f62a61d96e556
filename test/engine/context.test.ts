import { expect, test, vi } from 'vitest';
import { openContext } from '../../src/engine/context.ts';
import { shutDown } from '../../src/process/shutdown.ts';
import { plainFolders } from '../config/support.ts';
import { fakeSeatRegistry } from '../support/fake-seats.ts';
import { freeze } from '../support/subject.ts';

test.each([true, false])(
  'a context closes its seats and workspace once, for its user (%s) or at shutdown',
  async (byUser) => {
    const folders = plainFolders();
    const close = vi.fn(async () => {});
    const context = await openContext({ folders, seatRegistry: { ...fakeSeatRegistry({}), close } });
    const release = vi.spyOn(await context.workspaces.workspaceOf(await freeze(folders.cwd, 'question')), 'release');
    if (byUser) await context.lifetime.end();
    await shutDown();
    expect([close.mock.calls.length, release.mock.calls.length]).toEqual([1, 1]);
  },
);
