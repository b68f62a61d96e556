import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { CouncilError, messageOf } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import { type Folders, findFolders } from '../config/folders.ts';
import type { ContextOptions } from '../engine/context.ts';
import { tryGit } from '../git/run.ts';
import { withLock } from '../record/lock.ts';
import { gateCommit } from './commit.ts';
import { TIMEOUT_SECONDS } from './hosts.ts';
import type { StopAnswer } from './stop.ts';
import { gateStop } from './stop.ts';
import { recall } from './stop-memory.ts';

type Settings = Pick<ContextOptions, 'configFile' | 'trust'>;

const EVENT = z.object({
  session_id: z.string().default(''),
  cwd: z.string().optional(),
  stop_hook_active: z.boolean().default(false),
});

/** Whether to block the commit. Given file names, a hook manager may start several at once, of which one should pay. */
export async function answerGit(settings: Settings, hasFileNames: boolean): Promise<boolean> {
  try {
    const folders = await findFolders();
    const gate = (): Promise<boolean> => gateCommit({ folders, ...settings }, process.stderr);
    if (!hasFileNames) return await gate();
    return await withLock(
      join(folders.stateFolder, 'hooks', `${digest(folders.cwd)}.lock`),
      gate,
      TIMEOUT_SECONDS * 1000,
    );
  } catch (error) {
    process.stderr.write(`${describeBreakdown(error)}\n`);
    return false;
  }
}

/** Reads the agent's event from standard input. */
export async function answerAgent(settings: Settings): Promise<StopAnswer> {
  try {
    const event = await readEvent();
    const folders = await findFolders(event.cwd);
    if (await isIdle(folders, event.session_id)) return {};
    return await gateStop({ session: event.session_id, isRepeat: event.stop_hook_active }, { folders, ...settings });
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

/** Many stops end a turn that changed nothing, and those need no subject frozen. */
async function isIdle(folders: Folders, session: string): Promise<boolean> {
  if (recall(folders, session).blocks > 0) return false;
  return (await tryGit(folders.cwd, ['status', '--porcelain', '--untracked-files=normal'])) === '';
}

/** A hook that breaks down lets the change through, and says so. */
function describeBreakdown(error: unknown): string {
  const remedy = error instanceof CouncilError ? error.remedy : 'Try `council rail check` to see more.';
  return oneLine(`council: WARNING: this change was NOT reviewed. ${oneLine(messageOf(error), 600)} ${remedy}`);
}
