import { count } from '../../src/common/text.ts';
import { listedFacts } from '../../src/engine/decision.ts';
import type { Participant } from '../../src/engine/events.ts';
import { independenceOf, modelOf, showsGate, turnsOf, usageOf, whyNoDebate } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import { compact } from '../../src/report/words/run.ts';
import { failureRows } from '../stream/transcript.ts';
import { indented, paragraphs, rule } from '../text/layout.ts';
import { titled } from '../text/marks.ts';
import { type Row, type Span, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const CHECK_MARKS = { passed: span('✓ ', 'good'), failed: span('✗ ', 'bad'), not_run: span('? ', 'warn') };
const BULLET = span('• ', 'muted');
const INDEPENDENCE = {
  cross_vendor: 'cross-vendor',
  cross_family: 'cross-family: one vendor, different models',
  same_model: 'the same model throughout',
  unknown: 'vendors not known',
};

/** The small print of a run: gate, checks, notices, seats and coverage. */
export function factsRows(state: RunState, width: number): Row[] {
  const { rules, subject, decision, lineage, override } = state;
  const item = (text: string, mark: Span = BULLET): Row[] => wrap([span(text)], width, [mark]);
  const section = (title: string, rows: Row[]): Row[] =>
    rows.length > 0 ? [rule([span(title, 'bold')], width), ...rows] : [];
  const { critical_max, high_max, min_score } = rules.gate;
  const skipped = subject.files.filter((file) => file.skipped);
  const gate = [
    ...(override ? [`Overridden to ${override.outcome} by ${override.by}: ${override.reason}`] : []),
    ...(decision?.reasons ?? []),
    ...(rules.preset ? [`Allows ${critical_max} critical and ${high_max} high, from a score of ${min_score}`] : []),
  ];
  const run = [
    `${state.id}, ${new Date(state.startedAt).toLocaleString()}`,
    ...(rules.route ? [`${rules.route.preset}, because of ${rules.route.because}`] : []),
    ...(lineage ? [`${lineage.kind === 'reused' ? 'Reuses' : 'Follows on from'} run ${lineage.run}`] : []),
    ...[whyNoDebate(state) ?? []].flat(),
    ...(state.participants.length > 0 ? [`Independence: ${INDEPENDENCE[independenceOf(state)]}`] : []),
  ];
  const coverage = [
    ...(subject.files.length > 0
      ? [`${count(subject.files.length - skipped.length, 'file')} for the seats to read`]
      : []),
    ...skipped.map((file) => `Skipped ${file.path}: ${file.skipped}`),
    ...subject.notes,
  ];
  return paragraphs([
    section('Gate', showsGate(state) ? gate.flatMap((text) => item(text)) : []),
    section(
      'Notices',
      state.notices.flatMap((text) => item(text, span('! ', 'warn', 'bold'))),
    ),
    section(
      'Floor checks',
      state.checks.flatMap(({ name, state: result, detail }) =>
        item(result === 'passed' ? name : `${name}: ${detail.slice(0, 400)}`, CHECK_MARKS[result]),
      ),
    ),
    section(
      'Seats',
      state.participants.flatMap((seat) => seatRows(state, seat, width)),
    ),
    section(
      'Coverage',
      coverage.flatMap((text) => item(text)),
    ),
    section(
      'Run',
      run.flatMap((text) => item(text)),
    ),
  ]);
}

/** A workflow's reasons and its own plain results, such as the rail's tier and case. */
export function workflowRows({ decision }: RunState, width: number): Row[] {
  const facts = listedFacts(decision?.facts).flatMap(([name, value]) =>
    wrap([span(`${titled(name)} `, 'muted'), span(String(value), 'bold')], width),
  );
  return paragraphs([(decision?.reasons ?? []).slice(1).flatMap((text) => wrap([span(text)], width, [BULLET])), facts]);
}

function seatRows(state: RunState, seat: Participant, width: number): Row[] {
  const turns = state.turns.filter(({ participant }) => participant === seat.id);
  const { input, output, cost } = usageOf(turns);
  const payer = turns.findLast((turn) => turn.payer)?.payer;
  const facts = [
    seat.role,
    modelOf(state, seat),
    input + output > 0 && `${compact(input)} in, ${compact(output)} out`,
    cost !== null && `$${cost.toFixed(2)}`,
    payer && `paid by ${payer}`,
    state.rules.preset?.web && (seat.searches ? 'can search the web' : 'cannot search the web'),
    seat.replacedBy && `replaced by ${seat.replacedBy}`,
  ];
  const failure = turnsOf(state, seat.id).findLast((turn) => turn.failure)?.failure;
  return [
    ...wrap([span(seat.label), span(` · ${facts.filter(Boolean).join(' · ')}`, 'muted')], width, [BULLET]),
    ...(failure ? indented(failureRows(failure, width - 2), 2) : []),
  ];
}
