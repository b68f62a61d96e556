import type { ContextOptions } from '../engine/context.ts';
import { caveatOf } from '../engine/coverage.ts';
import { outcomeOf } from '../engine/queries.ts';
import type { Selection } from '../subject/subject.ts';
import { planRail } from '../workflows/rail/check.ts';
import { checkOnce, hasNothingToCheck, isWhole } from './check.ts';
import { BLANK, recall, remember } from './stop-memory.ts';
import { describeBlock, describeGap, describeUnread } from './words.ts';

const MOST_BLOCKS = 3;
const NEXT =
  'Fix the findings that are right, then finish: the change is checked again. If a finding is wrong, leave it standing and tell the user why, with the id of the run.';

export interface Stop {
  session: string;
  /** The agent says that a hook has already kept it from stopping. */
  isRepeat: boolean;
}

/** The form that Claude, Codex and Gemini all read. `reason` goes to the model, `systemMessage` to the user. */
export type StopAnswer = { decision: 'block'; reason: string } | { systemMessage?: string };

/** Reviews the uncommitted change of an agent that wants to stop. */
export async function gateStop({ session, isRepeat }: Stop, options: ContextOptions): Promise<StopAnswer> {
  const { folders } = options;
  const { blocks, base, released } = recall(folders, session);
  // Whatever breaks down from here on ends the series of blocks.
  if (blocks > 0) remember(folders, session, BLANK);
  const selection: Selection = base && isRepeat ? { kind: 'base', ref: base } : { kind: 'uncommitted' };
  const { plan, context } = await planRail({ ...options, selection: { ...selection, byHand: true } });
  const { id: subject, snapshot } = plan.start.subject;
  if (hasNothingToCheck(plan)) return {};
  if (released?.subject === subject && released.passed) return {};

  const state = await checkOnce({ plan, context });
  if (outcomeOf(state) !== 'fail') {
    // While one seat is out, every later stop would pay the other again.
    const isAnswered = isWhole(state) || state.turns.some(({ answer }) => answer);
    if (isAnswered) remember(folders, session, { ...BLANK, released: { subject, passed: true } });
    if (!isWhole(state) || caveatOf(state)) return { systemMessage: describeGap(state) };
    return state.turns.length > 0 ? {} : { systemMessage: describeUnread(state) };
  }
  const isSpent = blocks >= MOST_BLOCKS || released?.subject === subject;
  // A block that cannot be counted is given only once.
  const count = (): boolean =>
    remember(folders, session, { ...BLANK, blocks: blocks + 1, base: snapshot?.base ?? null });
  if (!isSpent && (count() || !isRepeat)) return { decision: 'block', reason: `${describeBlock(state)}\n\n${NEXT}` };
  const warning = `council: WARNING: the rail still BLOCKS this change, and it is now up to you: \`council show ${state.id}\``;
  remember(folders, session, { ...BLANK, released: { subject, passed: false } });
  return { systemMessage: warning };
}
