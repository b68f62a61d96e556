import { count } from '../../src/common/text.ts';
import type { TrailEntry } from '../../src/engine/events.ts';
import type { Turn } from '../../src/engine/state.ts';
import { describeWait } from '../../src/report/words/run.ts';
import { chained } from '../text/layout.ts';
import { markdownRows } from '../text/markdown.ts';
import { clock } from '../text/marks.ts';
import { memo } from '../text/memo.ts';
import { gap, type Row, type Rows, span, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const SILENT_MS = 10_000;
const LONG_SILENT_MS = 60_000;
const MOST_STEP_ROWS = 2;

/** What a running turn has read, searched, run and thought. */
export function trailRows({ trail: { entries, dropped } }: Turn, width: number): Rows {
  const earlier = dropped > 0 ? [[span(`… ${count(dropped, 'earlier step')}`, 'muted')]] : [];
  return chained([earlier, ...entries.map((entry) => entryRows(entry, width))]);
}

/** Why nothing is coming from a running turn: a queue, a retry, or a silence. Empty while it is busy. */
export function pauseRow({ wait, heardAt }: Turn, now: number): Row {
  if (wait) return [span(describeWait(wait, now), wait.why === 'retry' ? 'warn' : 'muted')];
  const silence = now - heardAt;
  return silence < SILENT_MS ? [] : [span(`silent for ${clock(silence)}`, silence < LONG_SILENT_MS ? 'muted' : 'warn')];
}

const entryRows = memo(({ kind, text }: TrailEntry, width: number): Row[] => {
  if (kind === 'thought') return markdownRows(text, width, 2, 'muted', 'italic').filter((row) => widthOf(row) > 2);
  const [verb = '', ...rest] = text.split(' ');
  const rows = wrap([span(verb, 'muted'), gap(1), span(rest.join(' '))], width, [span('› ', 'accent')]);
  return rows.slice(0, MOST_STEP_ROWS);
});
