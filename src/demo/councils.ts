import { join, resolve } from 'node:path';
import { findFolders } from '../config/folders.ts';
import { scratchFolder } from '../process/scratch.ts';
import { scriptedSeatRegistry } from '../seats/scripted.ts';
import { type Councils, openCouncils } from '../workflows/council/councils.ts';
import { createSample } from './sample.ts';

export const DEMO_REQUEST = 'Review this change.';

const SEATS = {
  members: [
    { seat: 'gemini', model: null },
    { seat: 'codex', model: null },
  ],
  chairman: { seat: 'claude', model: null },
};

/** Real councils around scripted seats. Without `keepIn`, the sample and its record go when the process ends. */
export async function openDemo({ keepIn, pace }: { keepIn?: string; pace: number }): Promise<Councils> {
  const scratch = scratchFolder('demo');
  const folder = keepIn === undefined ? join(scratch, 'shop') : resolve(keepIn);
  await createSample(folder);
  const own =
    keepIn === undefined ? { settingsFolder: join(scratch, 'settings'), stateFolder: join(scratch, 'state') } : {};
  return openCouncils({
    folders: { ...(await findFolders(folder)), ...own },
    seatRegistry: scriptedSeatRegistry(pace),
    flags: { ...SEATS, quorum: 2, done_when: [] },
    scripted: true,
    fresh: true,
  });
}
