import type { ReactNode } from 'react';
import { count } from '../../src/common/text.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { diffRows } from '../change/rows.ts';
import { Pane } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { memo } from '../text/memo.ts';
import { type Row, type Rows, span } from '../text/row.ts';
import { useHighlighter } from '../text/use-highlighter.ts';
import { wrap } from '../text/wrap.ts';
import type { LiveWork } from './use-work.ts';

export const WORK = 'work:';

/** A builder's diff as it grows. */
export function WorkPane({ work: { recent, problem } }: { work: LiveWork }): ReactNode {
  const viewport = usePane();
  const rows =
    useDiffRows(recent, viewport.width) ?? wrap([span(problem ?? 'No file has changed yet.', 'muted')], viewport.width);
  return <Pane viewport={viewport} title={[span('Diff', 'bold')]} status={sizeRows(recent)} rows={rows} />;
}

/** Null without files. */
export function useDiffRows(files: readonly SubjectFile[], width: number): Rows | null {
  const highlight = useHighlighter(files.length > 0);
  return files.length > 0 ? rowsOf(files, width, highlight) : null;
}

const rowsOf = memo(diffRows);

/** "3 files +40 -2", and the same in short. */
export function sizeRows(files: readonly SubjectFile[]): Row[] {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  const lines = [span(`+${sum('added')}`, 'good'), span(` -${sum('removed')}`, 'bad')];
  return files.length > 0 ? [[span(`${count(files.length, 'file')} `, 'muted'), ...lines], lines] : [];
}
