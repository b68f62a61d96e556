import { count, listOf } from '../../src/common/text.ts';
import type { FindingIntent } from '../../src/engine/intents.ts';
import { latestActions } from '../../src/engine/queries.ts';
import { awaitsDecision } from '../../src/findings/decided.ts';
import type { Finding } from '../../src/findings/finding.ts';
import type { RunKeyContext } from './context.ts';
import { listedFindings } from './view.ts';

const MOST_NAMED = 5;

/** The findings that Space has selected, or else the one under the cursor. */
export function chosenFor({ state, view }: RunKeyContext, underCursor: Finding): Finding[] {
  const marked = state.findings.filter(({ id }) => view.marked.includes(id));
  return marked.length > 0 ? marked : [underCursor];
}

/** Null as long as one of the chosen findings can take the decision. */
export function refusalFor(
  context: RunKeyContext,
  underCursor: Finding,
  intentOf: (finding: Finding) => FindingIntent,
): string | null {
  const refusals = chosenFor(context, underCursor).map((finding) => context.session.refusal(intentOf(finding)));
  return refusals.includes(null) ? null : (refusals[0] ?? null);
}

/** Sends the intents as one step for undo. After accepting or dismissing, the cursor moves on to the next undecided finding. */
export async function decide(context: RunKeyContext, intents: readonly FindingIntent[], done: string): Promise<void> {
  const { session, controls } = context;
  const listed = listedFindings(context.state, context.view).findings.map(({ id }) => id);
  const at = listed.indexOf(context.selected()?.id ?? '');
  let joinsLast = false;
  for (const intent of intents) {
    if (joinsLast && isCovered(context, intent)) continue;
    await controls.hold(session.send({ ...intent, ...(joinsLast && { joinsLast }) }));
    joinsLast = true;
  }
  const waiting = new Set(context.state.findings.filter(awaitsDecision).map(({ id }) => id));
  const movesOn = intents.some(({ type }) => type === 'accept' || type === 'dismiss');
  const from = Math.max(0, at);
  const next = movesOn && [...listed.slice(from), ...listed.slice(0, from)].find((id) => waiting.has(id));
  context.change({ type: 'list', to: { marked: [] } });
  if (next) context.change({ type: 'select', finding: next });
  controls.say(movesOn && waiting.size === 0 ? `${done} All are decided.` : done);
}

/** "F1 and F3", or "12 findings". */
export function namesOf(findings: readonly { id: string }[]): string {
  return findings.length > MOST_NAMED ? count(findings.length, 'finding') : listOf(findings.map(({ id }) => id));
}

/** An earlier intent of the same step has reached it, as a duplicate of its finding. */
function isCovered({ state }: RunKeyContext, { finding }: FindingIntent): boolean {
  return latestActions(state).some(
    (action) => 'duplicates' in action && action.duplicates?.some((step) => step.finding === finding),
  );
}
