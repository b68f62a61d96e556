import type { ReactNode } from 'react';
import { CouncilError, messageOf } from '../../src/common/errors.ts';
import { count } from '../../src/common/text.ts';
import { locationOf } from '../../src/findings/finding.ts';
import { type PhaseStatus, statusResult } from '../../src/workflows/phase/results.ts';
import { passes, type Ruling } from '../../src/workflows/phase/ruling.ts';
import type { PhaseSession } from '../../src/workflows/phase/session.ts';
import { PHASE_MARKS } from '../../src/workflows/phase/text.ts';
import { Pane } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { paragraphs } from '../text/layout.ts';
import { inline, markdownRows } from '../text/markdown.ts';
import { badge } from '../text/marks.ts';
import { memo } from '../text/memo.ts';
import type { Tone } from '../text/paint.ts';
import { gap, type Row, span, spread } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import type { LiveWork } from '../work/use-work.ts';
import { sizeRows, useDiffRows } from '../work/work-pane.tsx';

const TONES: Record<PhaseStatus, Tone> = {
  pending: 'muted',
  in_progress: 'accent',
  hold: 'warn',
  passed: 'good',
  accepted: 'warn',
};

const statusOf = memo((state: PhaseSession['state']) => statusResult(state));

export function PhasesPane({ session: { state } }: { session: PhaseSession }): ReactNode {
  const viewport = usePane();
  const { width } = viewport;
  const { phases, carryforwards, max_patch_rounds: most } = statusOf(state);
  const done = phases.filter(({ id }) => state.progress[id]?.done).length;
  const rows = paragraphs([
    phases.map(({ id, title, status, patch_rounds: used }) => {
      const mark = span(`${PHASE_MARKS[status]} ${id.replace('phase-', '')} `, TONES[status]);
      const note = status === 'accepted' ? status : used > 0 ? `${used}/${count(most, 'bounce')}` : '';
      return spread(
        [mark, id === state.current ? span(title, 'bold') : span(title)],
        note ? [span(note, 'warn')] : [],
        width,
      );
    }),
    carryforwards.flatMap(({ id, text }) => wrap(inline(text), width, [span(`${id} `, 'violet')])),
  ]);
  return (
    <Pane
      viewport={viewport}
      title={[span('Phases', 'bold')]}
      status={[[span(`${done}/${phases.length} done`, 'muted')]]}
      rows={rows}
    />
  );
}

/** The decisions, newest first. Other tabs hold the work that has not passed yet, and the patch that has. */
export function GatePane({ session, work }: { session: PhaseSession; work: LiveWork }): ReactNode {
  const viewport = usePane(gateTabs(session, work));
  const files = { Work: work.recent, Patch: session.patch?.files }[viewport.tab] ?? [];
  const rows = useDiffRows(files, viewport.width) ?? decisionRows(session, viewport.width);
  return <Pane viewport={viewport} title={[span('Gate', 'bold')]} status={sizeRows(files)} rows={rows} />;
}

function gateTabs({ state, patch, activity }: PhaseSession, work: LiveWork): { tabs: string[]; tab: string } {
  const [hasWork, hasPatch] = [work.files.length > 0, patch !== null && activity === null];
  return {
    tabs: ['Decisions', ...(hasWork ? ['Work'] : []), ...(hasPatch ? ['Patch'] : [])],
    tab: hasWork && work.isGrowing ? 'Work' : hasPatch && state.current === null ? 'Patch' : 'Decisions',
  };
}

function decisionRows({ state, problem, notes }: PhaseSession, width: number): Row[] {
  const remedy = problem instanceof CouncilError ? ` ${problem.remedy}` : '';
  const rows = paragraphs([
    problem ? wrap(inline(messageOf(problem) + remedy, 'bad'), width, [span('✗ ', 'bad', 'bold')]) : [],
    notes.flatMap((note) => wrap(inline(note, 'bold'), width)),
    ...state.rulings.toReversed().map((ruling) => rulingRows(ruling, width)),
  ]);
  return rows.length > 0 ? rows : [[span('No decision yet.', 'muted')]];
}

const rulingRows = memo((ruling: Ruling, width: number): Row[] => {
  const { decision, phase, by, rationale, targets, commands, nextAction, warnings } = ruling;
  const tone = passes(decision) ? 'good' : decision === 'HOLD' ? 'warn' : 'bad';
  return [
    [badge(decision, tone), span(` ${phase} · by the ${by}`, 'muted')],
    ...markdownRows(rationale, width),
    ...(nextAction ? wrap(inline(nextAction), width, [span('→ ', 'accent')]) : []),
    ...commands.flatMap(({ command, state }) =>
      wrap([span(command, 'muted')], width, [state === 'passed' ? span('✓ ', 'good') : span('✗ ', 'bad')]),
    ),
    ...targets.flatMap(({ title, file, line, evidence }) => [
      ...wrap([...inline(title, 'bold'), span(` ${locationOf({ path: file, line })}`, 'muted')], width, [
        span('▸ ', 'bad'),
      ]),
      ...evidence.split('\n').flatMap((text) => wrap([span(text, 'muted')], width, [gap(2)])),
    ]),
    ...warnings.flatMap((warning) => wrap(inline(warning), width, [span('! ', 'warn')])),
  ];
});
