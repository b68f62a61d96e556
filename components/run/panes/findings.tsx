import { basename } from 'node:path';
import type { ReactNode } from 'react';
import { SEVERITIES } from '../../../src/common/severity.ts';
import { membersOf } from '../../../src/engine/queries.ts';
import type { RunState } from '../../../src/engine/state.ts';
import { counts, type Finding, isSetAside, locationOf, supporters } from '../../../src/findings/finding.ts';
import { Pane, type PaneContent } from '../../panes/pane.tsx';
import type { Viewport } from '../../panes/use-pane.ts';
import { usePane } from '../../panes/use-pane.ts';
import { unmergedRows } from '../../stream/unmerged.ts';
import { filled, paragraphs, rule } from '../../text/layout.ts';
import { listRows } from '../../text/list.ts';
import { markdownRows } from '../../text/markdown.ts';
import { evidenceMark, SEVERITY_LOOKS, severityBadge } from '../../text/marks.ts';
import { memo } from '../../text/memo.ts';
import type { Tone } from '../../text/paint.ts';
import { fit, gap, joined, type Row, span, spread, toned } from '../../text/row.ts';
import { textBoxRows, textOf } from '../../text/text-box.ts';
import { wrap } from '../../text/wrap.ts';
import { excerptRows } from '../excerpt.ts';
import { proofBadge, proofValueRows } from '../proof.ts';
import { type FrameData, listedFindings, standingOf } from '../view.ts';

const STANDING_TONES: Record<string, Tone> = { accepted: 'good', fixed: 'good', disputed: 'warn', unverified: 'warn' };
const SHORTEST_PREVIEW = 5;

export function FindingsPane({ frame }: { frame: FrameData }): ReactNode {
  const { findings, ids } = listedFindings(frame.state, frame.view);
  const viewport = usePane({ items: ids });
  return (
    <Pane
      viewport={viewport}
      title={[span('Findings', 'bold')]}
      status={severityCounts(frame.state.findings)}
      {...findingsContent(frame, findings, viewport)}
    />
  );
}

/** "1 critical · 2 high", of those that count, and the same in short. */
const severityCounts = memo((findings: Finding[]): Row[] => {
  const tally = SEVERITIES.map((name) => ({
    ...SEVERITY_LOOKS[name],
    name,
    amount: findings.filter((finding) => counts(finding) && finding.severity === name).length,
  })).filter(({ amount }) => amount > 0);
  const worded = (word: (one: (typeof tally)[number]) => string): Row[] =>
    tally.map((one) => [span(`${one.amount}${word(one)}`, one.tone)]);
  return [
    joined(worded(({ name }) => ` ${name}`)),
    joined(
      worded(({ short }) => ` ${short.toLowerCase()}`),
      gap(1),
    ),
    joined(
      worded(({ short }) => short.charAt(0)),
      gap(1),
    ),
  ];
});

export function standingRow(finding: Finding): Row {
  const standing = standingOf(finding);
  return [span(standing, STANDING_TONES[standing] ?? 'muted')];
}

function findingsContent(frame: FrameData, findings: Finding[], viewport: Viewport): PaneContent {
  const { state, view } = frame;
  const { width, height, cursor } = viewport;
  const filtered = view.filtering || textOf(view.filter) !== '';
  const head = filtered ? textBoxRows(view.filter, width, 1, 'Filter by any word', view.filtering) : [];
  const selected = findings[cursor];
  const unmerged = unmergedRows(state, width, Math.max(selected ? 1 : 0, height - head.length - findings.length));
  if (!selected && unmerged.length > 0) return { head, rows: unmerged };
  if (!selected) return { head, rows: wrap([span(emptyText(state), 'muted')], width) };
  const columns = { id: state.findings.at(-1)?.id.length ?? 2, members: membersOf(state).length };
  const rows = listRows(findings, viewport, (finding, room) => findingRow(finding, columns, room));
  const spare = height - head.length - Math.min(findings.length, Math.ceil(height * 0.6));
  const foot =
    spare >= SHORTEST_PREVIEW && !view.detail ? filled(previewRows(frame, selected, width, spare), spare) : [];
  return { head, rows, foot: unmerged.length > 0 ? unmerged : foot };
}

function findingRow(finding: Finding, columns: { id: number; members: number }, width: number): Row {
  const { id, severity, title, evidence, floor, history, status } = finding;
  const open = counts(finding) || status === 'unverified';
  const support = floor ? 'chk' : finding.raisedBy ? 'you' : `${supporters(finding).length}/${columns.members}`;
  const lead = [
    ...fit([span(id, 'bold')], columns.id + 1),
    ...fit([severityBadge(severity)], 5),
    ...(width >= 44 ? [span(`${support} `, 'muted')] : []),
    evidenceMark(evidence),
    gap(1),
  ];
  const place = width >= 84 ? locationOf(evidence) : width >= 64 ? basename(locationOf(evidence)) : '';
  const tags = joined(
    [
      width >= 56 ? proofBadge(finding) : [],
      history === 'new' || (history === 'open' && !isSetAside(status))
        ? [span(history, history === 'new' ? 'accent' : 'muted')]
        : [],
      standingOf(finding) === 'standing' || (status === 'unverified' && width < 44) ? [] : standingRow(finding),
      [span(place.length > 30 ? `…${place.slice(-29)}` : place, 'muted')],
    ],
    gap(1),
  );
  return spread(open ? [...lead, span(title)] : [...toned(lead, 'muted'), span(title, 'muted', 'strike')], tags, width);
}

function previewRows({ state, highlight }: FrameData, finding: Finding, width: number, height: number): Row[] {
  const { evidence } = finding;
  const code = excerptRows(evidence, width, highlight, height >= 12 ? 5 : height >= 7 ? 3 : 1);
  const heading = rule([span(locationOf(evidence) || finding.dimension, 'blue')], width);
  const detail = [
    ...proofValueRows(finding, state.subject, width),
    ...markdownRows(finding.detail.slice(0, width * height), width),
  ];
  return height >= 9 ? [[], heading, ...paragraphs([code, detail])] : [heading, ...code, ...detail];
}

function emptyText({ findings, status, decision, stages }: RunState): string {
  if (findings.length > 0) return 'No finding matches. Esc clears the filter.';
  if (status === 'running' && stages.length < 2) return 'Findings appear here once code has checked their evidence.';
  if (status === 'running') return 'No findings so far.';
  return status === 'finished' && decision?.outcome !== 'inconclusive'
    ? 'No findings.'
    : 'None, but the review is not complete.';
}
