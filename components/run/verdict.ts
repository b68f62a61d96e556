import { count } from '../../src/common/text.ts';
import { caveatOf, withCaveat } from '../../src/engine/coverage.ts';
import { type Decision, leadingWord, ownVerdict, toneOfVerdict } from '../../src/engine/decision.ts';
import { labelOf, showsGate } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import { answerLine, membersLine } from '../../src/report/words/choices.ts';
import { badge, outcomeTone, scoreTone } from '../text/marks.ts';
import { clip, gap, joined, type Row, span, spread, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

/** What the run came to. A run that is still at work, or was cut short, shows no verdict. */
export function verdictRows(state: RunState, width: number): Row[] {
  const { decision, status } = state;
  const override = status === 'finished' ? state.override : null;
  const computed = status === 'finished' && decision ? decision : null;
  const lead = computed ? leadOf(state, computed) : status === 'running' ? [] : [badge('INTERRUPTED', 'warn')];
  const grade = computed ? gradeRow(computed) : [];
  const gated = showsGate(state) || computed?.outcome === 'inconclusive';
  const reason =
    status === 'interrupted'
      ? `No verdict. \`council resume ${state.id}\` goes on.`
      : gated
        ? computed?.reasons[0]
        : '';
  const first = override
    ? [
        badge(override.outcome.toUpperCase(), outcomeTone(override.outcome)),
        span(' override', 'violet', 'bold'),
        ...(computed
          ? [span(' · computed ', 'muted'), span(computed.outcome.toUpperCase(), outcomeTone(computed.outcome), 'bold')]
          : []),
      ]
    : lead;
  if (first.length === 0) return [];
  const choices = computed?.card?.choices;
  const tell = gated || override ? answerLine : membersLine;
  const chosen = choices ? tell(choices, (seat) => labelOf(state.participants, seat)) : '';
  const answer = chosen ? wrap([span(chosen, ...(choices?.split ? (['warn'] as const) : []))], width) : [];
  const said = withCaveat(caveatOf(state), override ? override.reason : reason);
  const together = [...first, gap(1), span(said)];
  if (widthOf(together) + widthOf(grade) < width) return [spread(together, grade, width), ...answer];
  const top =
    widthOf(first) + widthOf(grade) < width
      ? [spread(first, grade, width)]
      : [...wrap(first, width), ...(grade.length ? [grade] : [])];
  const [line, ...rest] = said ? wrap([span(said)], width) : [];
  const lines = [line ?? [], clip(rest.flat(), width)].filter(({ length }) => length > 0);
  return [...top, ...lines, ...answer];
}

/** "Consensus Strong · ✓ 3 checks". */
export function assuranceRow({ decision, checks, status, stages, kind }: RunState): Row {
  const consensus = status === 'finished' && !decision?.card?.choices ? decision?.card?.consensus : null;
  const unmet = checks.filter(({ state }) => state !== 'passed');
  const passed = checks.length > 0 && unmet.length === 0;
  return joined([
    status === 'running' && kind === 'council' && stages[0]?.ended ? [span('So far', 'italic')] : [],
    consensus ? [span(consensus, consensus === 'Divergent' ? 'warn' : 'bold'), span(' consensus', 'muted')] : [],
    passed ? [span('✓ ', 'good'), span(count(checks.length, 'check'), 'muted')] : [],
    ...unmet.map(({ name, state }) => [
      state === 'failed' ? span(`✗ ${name}`, 'bad') : span(`? ${name} not run`, 'warn'),
    ]),
  ]);
}

function leadOf(state: RunState, { outcome, card, facts }: Decision): Row {
  const own = ownVerdict(facts);
  if (own) return [badge(own, outcomeTone(toneOfVerdict(outcome)))];
  const word = card && leadingWord(card);
  if (showsGate(state) || outcome === 'inconclusive' || !word) {
    const verdict = outcome !== 'inconclusive' && !card?.choices && word !== card?.grade ? word : null;
    return [badge(outcome.toUpperCase(), outcomeTone(outcome)), ...(verdict ? [span(` ${verdict}`, 'bold')] : [])];
  }
  return [badge(word, card.choices ? 'accent' : scoreTone(card.total ?? 0))];
}

function gradeRow({ card, outcome }: Decision): Row {
  if (!card || card.total === null || outcome === 'inconclusive' || card.choices?.split) return [];
  return [
    ...(card.verdict === card.grade && !card.choices ? [span(`${card.grade} `, scoreTone(card.total), 'bold')] : []),
    span(String(card.total), 'bold'),
    span('/100', 'muted'),
  ];
}
