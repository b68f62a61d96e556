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

interface DemoOptions {
  keepIn?: string;
  pace: number;
  /** Its one script is the demo's own, and runs on the sample alone. */
  prove?: boolean;
}

/** Real councils around scripted seats. Without `keepIn`, the sample and its record go when the process ends. */
export async function openDemo({ keepIn, pace, prove = false }: DemoOptions): Promise<Councils> {
  const scratch = scratchFolder('demo');
  const folder = keepIn === undefined ? join(scratch, 'shop') : resolve(keepIn);
  await createSample(folder);
  const own =
    keepIn === undefined ? { settingsFolder: join(scratch, 'settings'), stateFolder: join(scratch, 'state') } : {};
  return openCouncils({
    folders: { ...(await findFolders(folder)), ...own },
    seatRegistry: scriptedSeatRegistry(pace),
    flags: { ...SEATS, quorum: 2, done_when: [], setup: null, prove },
    scripted: true,
    fresh: true,
  });
}
