import { Box } from 'ink';
import type { ReactNode } from 'react';
import { count, oneLine } from '../../src/common/text.ts';
import { PROOF_STAGE } from '../../src/engine/proofs/requests.ts';
import { independenceAmong, independenceOf, membersOf, usageOf } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import { workTime } from '../../src/engine/state.ts';
import { paidTurns } from '../../src/engine/store/summary.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { headline, spending } from '../../src/report/words/run.ts';
import type { Subject } from '../../src/subject/subject.ts';
import { Ends } from '../text/lines.tsx';
import { badge, clock } from '../text/marks.ts';
import { memo } from '../text/memo.ts';
import { firstFit, gap, joined, type Row, span, widthOf } from '../text/row.ts';

const STAGE_NAMES: Record<string, string> = { opinion: 'opinions', rebuttal: 'cross-review' };
const COUNCIL_STAGES = ['opinion', 'rebuttal', 'synthesis'];

export const SCRIPTED = badge('scripted demo', 'warn');

export const HEADER_HEIGHT = 2;

/** What is under review, and how far the run has come. */
export function Header({ state, now, width }: { state: RunState; now: number; width: number }): ReactNode {
  const name = [badge('council', 'accent'), gap(1), span(state.rules.preset?.name ?? state.kind, 'bold')];
  const steps = stepsOf(state);
  const time = [gap(2), span(clock(workTime(state, now)), 'muted')];
  const progress = firstFit(
    [
      [
        ...joined(
          steps.map(({ full }) => full),
          gap(2),
        ),
        ...time,
      ],
      [
        ...joined(
          steps.map(({ short }) => short),
          gap(1),
        ),
        ...time,
      ],
    ],
    width - widthOf(name) - 4,
  );
  const request = [span(oneLine(state.request.slice(0, 1000)), 'italic')];
  const subject = state.subject.kind === 'question' ? [] : subjectRow(state.subject);
  const roomy = widthOf(name) + widthOf(subject) + widthOf(progress) + 6 <= width;
  return (
    <Box flexDirection="column" paddingX={1}>
      <Ends left={roomy ? [...name, gap(2), ...subject] : name} right={progress} width={width - 2} />
      <Ends left={roomy ? request : joined([subject, request])} right={conditionsRow(state)} width={width - 2} />
    </Box>
  );
}

/** "cross-review", "FAIL": for the terminal's title and its notification. */
export function statusOf(state: RunState): string {
  const stage = state.stages.at(-1)?.name ?? 'convening';
  if (state.status === 'running') return STAGE_NAMES[stage] ?? stage;
  return state.status === 'finished' && state.decision ? headlineOf(state) : state.status;
}

const headlineOf = memo((state: RunState) => headline(resultOf(state)).word);

/** "login → main · 7 files +212 −40". */
export const subjectRow = memo(({ description, files, kind }: Subject): Row => {
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  if (files.length === 0) return [span(description)];
  const lines =
    kind === 'documents'
      ? [span(` · ${count(total('added'), 'line')}`, 'muted')]
      : [span(` +${total('added')}`, 'good'), span(` −${total('removed')}`, 'bad')];
  return [span(description), span(` · ${count(files.length, 'file')}`, 'muted'), ...lines];
});

function conditionsRow(state: RunState): Row {
  // A result speaks of those who answered; until then, the first to finish must not look like a council of one.
  const independence = state.status === 'running' ? independenceAmong(membersOf(state)) : independenceOf(state);
  const conditions = joined([
    state.lineage ? [span(state.lineage.kind === 'reused' ? 'reused' : 're-review', 'accent')] : [],
    state.rules.preset?.web
      ? [span(state.participants.some((one) => one.searches) ? 'web search' : 'no web', 'muted')]
      : [],
    membersOf(state).length > 1 && !state.scripted
      ? [
          span(
            independence === 'unknown' ? 'vendors not known' : independence.replace('_', '-'),
            independence === 'same_model' ? 'warn' : 'muted',
          ),
        ]
      : [],
    [span(spending(usageOf(paidTurns(state))), 'muted')],
  ]);
  return joined([conditions, state.scripted ? [SCRIPTED] : []], gap(1));
}

function stepsOf({ stages, turns, kind, status }: RunState): { full: Row; short: Row }[] {
  const last = stages.at(-1);
  // A turn for proofs is no round of the debate.
  const round = stages.findLast(({ name }) => name !== PROOF_STAGE)?.round ?? 0;
  const names = [...new Set([...(kind === 'council' ? COUNCIL_STAGES : []), ...stages.map(({ name }) => name)])];
  const steps = names.map((name, index) => {
    const stage = stages.findLast((one) => one.name === name && (round < 2 || one.round >= round || one.round === 0));
    const active = stage !== undefined && stage === last && !stage.ended;
    const label = STAGE_NAMES[name] ?? name;
    if (active && status === 'running') {
      const row = [span(`● ${label}`, 'accent', 'bold')];
      return { full: row, short: row };
    }
    const skipped = status === 'finished' || names.indexOf(last?.name ?? '') > index;
    const asked = turns.filter((turn) => turn.stage === name && turn.round === stage?.round);
    const ended = asked.length > 0 && !asked.some(({ answer }) => answer) ? span('✗', 'bad') : span('✓', 'good');
    const mark = active ? span('■', 'warn') : stage ? ended : span(skipped ? '−' : '○', 'muted');
    return { full: [mark, span(` ${label}`, 'muted')], short: [mark] };
  });
  const note = status === 'interrupted' ? [span('interrupted', 'warn')] : round > 1 ? [span(`round ${round}`)] : null;
  return note ? [{ full: note, short: note }, ...steps] : steps;
}
