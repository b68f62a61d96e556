import type { ContextOptions } from '../engine/context.ts';
import { outcomeOf } from '../engine/queries.ts';
import { renderFarewell } from '../report/farewell.ts';
import type { ProgressStream } from '../report/progress.ts';
import { planRail } from '../workflows/rail/check.ts';
import { checkOnce, hasNothingToCheck, isWhole } from './check.ts';
import { describeBlock, describeGap } from './words.ts';

/** Reviews what is about to be committed, and says on `stream` what came of it. True blocks the commit. */
export async function gateCommit(options: ContextOptions, stream: ProgressStream): Promise<boolean> {
  const planned = await planRail({ ...options, selection: { kind: 'staged' } });
  if (hasNothingToCheck(planned.plan)) return false;
  const state = await checkOnce(planned, planned.plan.participants.length > 0 ? stream : undefined);
  if (state.status !== 'finished') return true;
  if (outcomeOf(state) !== 'fail') {
    stream.write(isWhole(state) ? renderFarewell(state) : `${describeGap(state)}\n`);
    return false;
  }
  const appeal = `If the block is wrong, that is for a person to say: \`council show ${state.id}\` has the report.`;
  stream.write(
    `\n${describeBlock(state)}\n\nNothing was committed. Fix it, stage the fix and commit again. ${appeal}\n`,
  );
  return true;
}
