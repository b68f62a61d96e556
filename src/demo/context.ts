import { join, resolve } from 'node:path';
import type { Config } from '../config/config.ts';
import { type Folders, findFolders } from '../config/folders.ts';
import { openContext, type RunContext } from '../engine/context.ts';
import { findRepository } from '../git/repository.ts';
import { scratchFolder } from '../process/scratch.ts';
import { scriptedSeatRegistry } from '../seats/scripted/seat.ts';
import { createSample, type SampleBranch } from './sample.ts';

export interface DemoOptions {
  keepIn?: string;
  pace: number;
  /** Its scripts are the demo's own, and run on the sample alone. */
  prove?: boolean;
}

export const DEMO_SEATS = {
  gemini: { seat: 'gemini', model: null },
  codex: { seat: 'codex', model: null },
  claude: { seat: 'claude', model: null },
};

/** Scripted seats in a new sample. Without `keepIn`, the sample and its record go when the process ends. */
export async function openDemoContext(
  { keepIn, pace, prove = false }: DemoOptions,
  branch: SampleBranch,
  settings: Partial<Config> = {},
): Promise<RunContext> {
  const folders = await (keepIn === undefined ? scratchSample(branch) : keptSample(resolve(keepIn), branch));
  const { gemini, codex, claude } = DEMO_SEATS;
  const seats = { members: [gemini, codex], chairman: claude, builder: claude, quorum: 2 };
  return openContext({
    folders,
    seatRegistry: scriptedSeatRegistry(pace),
    flags: { ...seats, done_when: [], setup: null, prove, ...settings },
    // The sample's only commands are the tests of its own plan.
    trust: true,
    scripted: true,
  });
}

async function keptSample(folder: string, branch: SampleBranch): Promise<Folders> {
  await createSample(folder, branch);
  return findFolders(folder);
}

/** Not through `findFolders`, which would enter the sample among the user's repositories. */
async function scratchSample(branch: SampleBranch): Promise<Folders> {
  const scratch = scratchFolder('demo');
  const cwd = join(scratch, 'shop');
  await createSample(cwd, branch);
  const repository = await findRepository(cwd);
  return { cwd, repository, settingsFolder: join(scratch, 'settings'), stateFolder: join(scratch, 'state') };
}
