import { CouncilError } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import type { RunContext } from '../../engine/context.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { type AskTrust, loadPlan } from './plan/load.ts';
import { type StatusResult, statusResult } from './results.ts';
import type { PhaseState, Resumption } from './state.ts';
import { type RunChoice, withPhaseLock } from './store.ts';
import { digestReviewer, THE_PLAN, THE_REVIEWER } from './watch.ts';

export interface ResumeOptions extends RunChoice {
  choice: Resumption['choice'];
  reason: string;
  /** The person, and how it is known that it was one. */
  by: string;
  confirmed: 'terminal' | 'operator';
  /** For `amend`: the plan's file, if it has moved. */
  plan?: string;
  reviewer?: SeatRef;
  askTrust?: AskTrust;
}

/** A person's word on a HOLD. It must never be offered to an agent. */
export function resumePhases(context: RunContext, options: ResumeOptions): Promise<StatusResult> {
  return withPhaseLock(context, options, async (locked) => {
    const { state } = locked;
    const { choice, by, confirmed, reviewer } = options;
    const refusal = resumeRefusal(state, options);
    if (refusal) throw new CouncilError(refusal, '`council phase status` shows where the run stands.');
    const reason = await maskSecrets(options.reason.trim());
    if (reason === '') throw new CouncilError('The reason is empty.', 'Say why the run may go on.');
    if (reviewer) context.seatRegistry.seat(reviewer.seat);

    const plan =
      choice === 'amend'
        ? await loadPlan(options.plan ?? state.plan.file, state.profile, context, options.askTrust)
        : undefined;
    // Only what the HOLD named is let through, as it stood then.
    const watched = {
      ...state.hold?.altered,
      ...(plan && { [THE_PLAN]: plan.digest }),
      ...(reviewer && { [THE_REVIEWER]: digestReviewer(reviewer, context) }),
    };
    const audit = { phase: state.current, choice, reason, by, confirmed, allowed: Object.keys(watched), reviewer };
    await locked.record(
      { type: 'resumed', choice, reason, by, plan, reviewer, watched },
      { action: 'phase_resume', ...audit },
    );
    return statusResult(locked.state, plan?.notes);
  });
}

/** Why the run cannot be resumed in this way, or null. The plan and the reviewer can be changed without a HOLD. */
export function resumeRefusal(
  { closed, hold }: PhaseState,
  { choice, reviewer }: Pick<ResumeOptions, 'choice' | 'reviewer'>,
): string | null {
  if (closed) return 'The run is closed.';
  if (!hold) return choice === 'amend' || (reviewer && choice === 'retry') ? null : 'The run is not on HOLD.';
  if (choice === 'accept' && hold.by === 'guard')
    return 'The work has not been checked, so it cannot be accepted. Allow one more round.';
  return null;
}
