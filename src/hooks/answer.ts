import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { CouncilError, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { findPlace, type Place } from '../config/place.ts';
import type { VenueOptions } from '../engine/venue.ts';
import { tryGit } from '../git/run.ts';
import type { StopAnswer } from './stop.ts';
import { recall } from './stop-memory.ts';

type Settings = Pick<VenueOptions, 'configFile' | 'trust'>;

const EVENT = z.object({
  session_id: z.string().default(''),
  cwd: z.string().optional(),
  stop_hook_active: z.boolean().default(false),
});

/** Whether to block the commit. */
export async function answerGit(settings: Settings): Promise<boolean> {
  try {
    const [place, { gateCommit }] = await Promise.all([findPlace(), import('./commit.ts')]);
    return await gateCommit({ place, ...settings }, process.stderr);
  } catch (error) {
    process.stderr.write(`${describeBreakdown(error)}\n`);
    return false;
  }
}

/** Reads the agent's event from standard input. */
export async function answerAgent(settings: Settings): Promise<StopAnswer> {
  try {
    const event = await readEvent();
    const place = await findPlace(event.cwd);
    if (await isIdle(place, event.session_id)) return {};
    const { gateStop } = await import('./stop.ts');
    return await gateStop({ session: event.session_id, isRepeat: event.stop_hook_active }, { place, ...settings });
  } catch (error) {
    return { systemMessage: describeBreakdown(error) };
  }
}

async function readEvent(): Promise<z.output<typeof EVENT>> {
  const given = process.stdin.isTTY ? '' : await text(process.stdin);
  try {
    return EVENT.parse(JSON.parse(given.trim() || '{}'));
  } catch {
    throw new CouncilError("The hook's input is not an agent's stop event.", 'Set it up with `council hook install`.');
  }
}

/** Many stops end a turn that changed nothing, and those need not wait for the rail to load. */
async function isIdle(place: Place, session: string): Promise<boolean> {
  if (recall(place, session).blocks > 0) return false;
  return (await tryGit(place.cwd, ['status', '--porcelain', '--untracked-files=normal'])) === '';
}

/** A hook that breaks down lets the change through, and says so. */
function describeBreakdown(error: unknown): string {
  const remedy = error instanceof CouncilError ? error.remedy : 'Try `council rail check` to see more.';
  return oneLine(`council: WARNING: this change was NOT reviewed. ${oneLine(messageOf(error), 600)} ${remedy}`);
}
