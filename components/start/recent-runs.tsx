import type { ReactNode } from 'react';
import { count, oneLine } from '../../src/common/text.ts';
import { toneOfVerdict } from '../../src/engine/decision.ts';
import type { RunSummary } from '../../src/record/summary.ts';
import { CHROME, Frame } from '../panes/frame.tsx';
import { Lines } from '../text/lines.tsx';
import { listRows, topAround } from '../text/list.ts';
import { outcomeTone, scoreTone } from '../text/marks.ts';
import type { Tone } from '../text/paint.ts';
import { fit, gap, type Row, type Size, span, spread } from '../text/row.ts';

const MOST_RUNS = 14;

interface RecentRunsProps extends Size {
  runs: RunSummary[];
  /** Null while the list does not have the keys. */
  cursor: number | null;
}

/** The past runs, as many as fit. */
export function RecentRuns({ runs, cursor, width, height }: RecentRunsProps): ReactNode {
  const visible = Math.min(runs.length, MOST_RUNS, height - CHROME.height);
  if (visible < 1) return null;
  const focused = cursor !== null;
  const top = topAround(cursor ?? 0, visible, runs.length);
  const inner = width - CHROME.width;
  const list = listRows(runs, { width: inner, cursor: cursor ?? -1, focused }, runRow);
  return (
    <Frame
      width={width}
      height={visible + CHROME.height}
      title={[span('Recent runs', 'bold')]}
      position={focused ? [span(`${cursor + 1} of ${runs.length}`, 'muted')] : []}
      focused={focused}
      scroll={{ top, visible, length: runs.length }}
    >
      <Lines rows={list.slice(top, top + visible)} width={inner} />
    </Frame>
  );
}

function runRow(run: RunSummary, width: number): Row {
  const decided = run.outcome === 'pass' || run.outcome === 'fail';
  const result =
    run.verdict && decided && !run.overridden
      ? span(run.verdict, verdictTone(run), 'bold')
      : span(
          `${decided ? run.outcome.toUpperCase() : run.outcome}${run.overridden ? ' override' : ''}`,
          outcomeTone(run.outcome),
          'bold',
        );
  const findings = width >= 84 && run.findings > 0 ? `${count(run.findings, 'finding')} · ` : '';
  return spread(
    [
      ...fit([result], 14),
      gap(1),
      ...fit([span(run.preset ?? run.kind, 'muted')], 16),
      span(oneLine(run.request, 200)),
      span(`  ${run.subject}`, 'muted'),
    ],
    [gap(1), span(findings + age(Date.now() - run.startedAt), 'muted')],
    width,
  );
}

function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return minutes < 1 ? 'just now' : `${minutes}m ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 1440)}d ago`;
}

function verdictTone({ score, outcome }: RunSummary): Tone {
  return score === null ? outcomeTone(toneOfVerdict(outcome === 'pass' ? 'pass' : 'fail')) : scoreTone(score);
}
