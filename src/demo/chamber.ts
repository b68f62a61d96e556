import { join, resolve } from 'node:path';
import { findPlace } from '../config/place.ts';
import { type Chamber, openChamber } from '../council/chamber.ts';
import { scratchFolder } from '../process/scratch.ts';
import { createSample } from './sample.ts';
import { scriptedBench } from './voices.ts';

export const DEMO_REQUEST = 'Review this change.';

const SEATS = {
  members: [
    { seat: 'gemini', model: null },
    { seat: 'codex', model: null },
  ],
  chairman: { seat: 'claude', model: null },
};

/** The real chamber around scripted seats. Without `keepIn`, the sample and its record go when the process ends. */
export async function openDemo({ keepIn, pace }: { keepIn?: string; pace: number }): Promise<Chamber> {
  const scratch = scratchFolder('demo');
  const folder = keepIn === undefined ? join(scratch, 'shop') : resolve(keepIn);
  await createSample(folder);
  const own =
    keepIn === undefined ? { settingsFolder: join(scratch, 'settings'), stateFolder: join(scratch, 'state') } : {};
  return openChamber({
    place: { ...(await findPlace(folder)), ...own },
    bench: scriptedBench(pace),
    flags: { ...SEATS, quorum: 2, done_when: [] },
    scripted: true,
    fresh: true,
  });
}
