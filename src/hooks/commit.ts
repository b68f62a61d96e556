import type { ContextOptions } from '../engine/context.ts';
import { outcomeOf } from '../engine/queries.ts';
import { renderFarewell } from '../report/farewell.ts';
import type { ProgressStream } from '../report/progress.ts';
import { planRail } from '../workflows/rail/check.ts';
import { checkOnce, hasNothingToCheck, isWhole } from './check.ts';
import { describeBlock, describeBlockToPerson, describeGap } from './words.ts';

/** Coding agents set these for the commands that they run. A terminal proves nothing: editors have none, and agents may. */
const AGENT_VARIABLES = ['CLAUDECODE', 'CODEX_THREAD_ID', 'CODEX_SANDBOX', 'GEMINI_CLI', 'CURSOR_AGENT', 'AI_AGENT'];

/** Reviews what is about to be committed, and says on `stream` what came of it. True blocks the commit. */
export async function gateCommit(options: ContextOptions, stream: ProgressStream): Promise<boolean> {
  const planned = await planRail({ ...options, selection: { kind: 'staged', byHand: true } });
  if (hasNothingToCheck(planned.plan)) return false;
  const state = await checkOnce(planned, planned.plan.participants.length > 0 ? stream : undefined);
  if (state.status !== 'finished') return true;
  if (outcomeOf(state) !== 'fail') {
    stream.write(isWhole(state) ? renderFarewell(state) : `${describeGap(state)}\n`);
    return false;
  }
  const next = 'Nothing was committed. Fix it, stage the fix and commit again.';
  const report = `\`council show ${state.id}\``;
  stream.write(
    AGENT_VARIABLES.some((name) => process.env[name])
      ? `\n${describeBlock(state)}\n\n${next} If the block is wrong, that is for a person to say: ${report} has the report.\n`
      : `\n${describeBlockToPerson(state)}\n${next}\nIf the block is wrong, ${report} has the report and what you can do.\n`,
  );
  return true;
}
