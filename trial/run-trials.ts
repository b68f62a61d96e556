import { join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../src/common/errors.ts';
import { oneLine } from '../src/common/text.ts';
import type { Lifetime } from '../src/process/lifetime.ts';
import { withOwnSecrets, withSecretsOf } from '../src/subject/secrets/scope.ts';
import { reviewAsCouncil } from './council-review.ts';
import { judgeFindings } from './judge.ts';
import { reviewAlone } from './lone-review.ts';
import { withCopy } from './open-copy.ts';
import { nameOf } from './report.ts';
import { type Review, type Reviewer, saveStep, type Trial } from './results.ts';
import { PRESET } from './setup.ts';

/** After so many cases fail in a row, the cause is likely a seat's login or quota, and the other seats' turns would be wasted. */
const MOST_FAILURES_IN_A_ROW = 3;

/** Takes the steps that each case lacks. A case that fails gets its `problem`, and the others go on. */
export async function runTrials(
  trials: Trial[],
  jobs: number,
  lifetime: Lifetime,
  tell: (line: string) => void,
): Promise<void> {
  const { signal } = lifetime;
  let [ended, failures] = [0, 0];
  // By id, which mixes the kinds and the repositories in the same way each time.
  await pLimit(jobs).map(
    trials.toSorted((one, other) => one.id.localeCompare(other.id)),
    async (trial) => {
      if (signal.aborted || failures >= MOST_FAILURES_IN_A_ROW) return;
      const say = (text: string): void => {
        if (!signal.aborted) tell(`[${ended}/${trials.length}] ${nameOf(trial)}: ${text}`);
      };
      say('reviewing');
      await withOwnSecrets(() => runTrial(trial, lifetime, say)).catch((error) => {
        trial.problem = oneLine(messageOf(error), 500);
      });
      ended++;
      failures = trial.problem ? failures + 1 : 0;
      say(trial.problem ?? 'done');
    },
  );
}

/** The fewest turns that the missing steps take, and their number if every review is contested once. */
export function turnsAhead(trials: readonly Trial[]): { least: number; contested: number } {
  const total = { least: 0, contested: 0 };
  for (const { setup, council, alone, fixed_by, judgement } of trials) {
    const single = Number(!alone) + Number(Boolean(fixed_by && !judgement));
    total.least += single + (council ? 0 : setup.members.length);
    total.contested += single + (council ? 0 : 2 * setup.members.length + 1);
  }
  return total;
}

async function runTrial(trial: Trial, outer: Lifetime, say: (text: string) => void): Promise<void> {
  const folder = join(trial.setup.folder, 'runs', trial.id);
  const change = await withCopy(trial, trial.commit, { folder, outer }, async (councils) => {
    const { start } = await councils.plan('', PRESET);
    const take = async (reviewer: Reviewer, review: () => Promise<Review>): Promise<void> => {
      if (trial[reviewer]) return;
      const result = await review();
      saveStep(trial, reviewer, result);
      say(`${reviewer === 'council' ? 'the council' : 'the seat alone'} ${result.stopped ? 'stopped' : 'passed'} it`);
    };
    // Each is waited for, so that one's failure does not cost the other's turns.
    const steps = await Promise.allSettled([
      take('council', () => reviewAsCouncil(trial, councils)),
      take('alone', () => withSecretsOf(start.subject, () => reviewAlone(trial.setup.alone, start, councils.context))),
    ]);
    for (const step of steps) if (step.status === 'rejected') throw step.reason;
    return start;
  });
  if (trial.fixed_by && !trial.judgement)
    saveStep(trial, 'judgement', await judgeFindings(trial, change, trial.fixed_by, outer));
}
