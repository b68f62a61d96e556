import { outcomeOf } from '../engine/queries.ts';
import { renderFarewell } from '../report/farewell.ts';
import { printProgress } from '../report/progress.ts';
import { prepareRail, type RailOptions } from '../workflows/rail/check.ts';
import { checkOnce, hasNothingToCheck, isWhole } from './check.ts';
import { describeBlock, describeGap } from './words.ts';

/** Reviews what is about to be committed, and says on `stream` what came of it. True blocks the commit. */
export async function gateCommit(options: RailOptions, stream: { write(text: string): unknown }): Promise<boolean> {
  const [context, plan] = await prepareRail({ kind: 'staged' }, options);
  if (hasNothingToCheck(plan)) return false;
  const state = await checkOnce(
    context,
    plan,
    plan.participants.length > 0 ? (run) => printProgress(run, stream) : undefined,
  );
  if (state.status !== 'finished') return true;
  if (outcomeOf(state) !== 'fail') {
    stream.write(isWhole(state) ? renderFarewell(state) : `${describeGap(state)}\n`);
    return false;
  }
  const ways = 'A person can dismiss a finding with `council waive`, or let this change pass with `council override`.';
  stream.write(`\n${describeBlock(state)}\n\nNothing was committed. Fix it, stage the fix and commit again. ${ways}\n`);
  return true;
}
