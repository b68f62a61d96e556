import type { ReactNode } from 'react';
import { shortCommit } from '../../src/common/hash.ts';
import type { MessageResult, PairResult } from '../../src/workflows/pair/result.ts';
import { Pane } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { paragraphs } from '../text/layout.ts';
import { inline } from '../text/markdown.ts';
import { outcomeTone } from '../text/marks.ts';
import { memo } from '../text/memo.ts';
import type { Tone } from '../text/paint.ts';
import { clip, gap, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import type { LiveWork } from '../work/use-work.ts';
import { sizeRows, useDiffRows } from '../work/work-pane.tsx';

export const MESSAGES = 'messages';

const KIND_TONES: Record<MessageResult['kind'], Tone> = {
  milestone: 'accent',
  challenge: 'warn',
  checks: 'bad',
  final: 'good',
  note: 'blue',
  whisper: 'violet',
};
const ACK_TONES = { considered: 'good', deferred: 'warn', rejected: 'bad' } as const;

/** What the seats tell each other, under the latest verdict and above how the pair ended. `work` gets a tab. */
export function MessagesPane({ result, work }: { result: PairResult; work: LiveWork | null }): ReactNode {
  const files = work?.recent ?? [];
  const tabs = files.length > 0 ? ['Messages', 'Diff'] : [];
  const viewport = usePane({ tabs, tab: files.length > 0 && work?.isGrowing ? 'Diff' : 'Messages' });
  const diff = useDiffRows(viewport.tab === 'Diff' ? files : [], viewport.width);
  if (diff) return <Pane viewport={viewport} title={[span('Diff', 'bold')]} status={sizeRows(files)} rows={diff} />;
  const rows = messagesRows(result, viewport.width);
  return (
    <Pane viewport={viewport} title={[span('Messages', 'bold')]} status={verdictRows(result)} rows={rows} follows />
  );
}

function verdictRows({ verdict, reviewed_commit: commit, stale }: PairResult): Row[] {
  if (!verdict || !commit) return [];
  const word = span(verdict, stale ? 'muted' : verdict === 'PASS' ? 'good' : 'bad', 'bold');
  const mark = stale ? [span(' stale', 'warn')] : [];
  return [
    [word, span(` on ${shortCommit(commit)}`, 'muted'), ...mark],
    [word, ...mark],
  ];
}

const messagesRows = memo((result: PairResult, width: number): Row[] => {
  const { notices, messages, status, outcome, reasons, seats } = result;
  const warn = (text: string): Row[] => wrap(inline(text, 'warn'), width, [span('! ', 'warn', 'bold')]);
  const isOver = status !== 'running';
  return paragraphs([
    ...notices.map(warn),
    ...messages.map((message) => messageRows(message, width)),
    ...(isOver ? reasons.map((reason) => wrap(inline(reason, outcomeTone(outcome), 'bold'), width)) : []),
    ...seats.flatMap(({ error }) => (error?.remedy && status !== 'collapsed' ? [warn(error.remedy)] : [])),
  ]);
});

function messageRows({ id, kind, from, to, text, stage, ack }: MessageResult, width: number): Row[] {
  const tone = KIND_TONES[kind];
  const head = [span(id, 'muted'), gap(1), span(kind, tone, 'bold'), span(` ${from} → ${to}`, 'muted')];
  const side = [span('│ ', tone)];
  const reply = ack ? [span(ack.status, ACK_TONES[ack.status]), span(ack.reason && `: ${ack.reason}`, 'muted')] : [];
  return [
    clip(head, width),
    ...text.split('\n').flatMap((line) => (line.trim() === '' ? [] : wrap([span(line)], width, side, side))),
    ...wrap(ack ? reply : [span(stage, 'muted', 'italic')], width, [span('╰ ', tone)]),
  ];
}
