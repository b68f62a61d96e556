import { basename, parse } from 'node:path';
import type { ReactNode } from 'react';
import { SEVERITIES } from '../../../src/common/severity.ts';
import { membersOf } from '../../../src/engine/queries.ts';
import { awaitsDecision, isDecided } from '../../../src/findings/decided.ts';
import { counts, type Finding, isSetAside, locationOf } from '../../../src/findings/finding.ts';
import { Pane, type PaneContent } from '../../panes/pane.tsx';
import type { Viewport } from '../../panes/use-pane.ts';
import { usePane } from '../../panes/use-pane.ts';
import { unmergedRows } from '../../stream/unmerged.ts';
import { filled, paragraphs, rule } from '../../text/layout.ts';
import { listRows } from '../../text/list.ts';
import { markdownRows } from '../../text/markdown.ts';
import { evidenceMark, SEVERITY_LOOKS, severityBadge, supportOf } from '../../text/marks.ts';
import { memo } from '../../text/memo.ts';
import type { Tone } from '../../text/paint.ts';
import { clip, clipStart, firstFit, fit, gap, joined, type Row, span, spread, toned } from '../../text/row.ts';
import { textBoxRows, textOf } from '../../text/text-box.ts';
import { wrap } from '../../text/wrap.ts';
import { excerptRows } from '../excerpt.ts';
import { standingOf } from '../finding-filter.ts';
import type { FindingList } from '../finding-list.ts';
import { proofBadge, proofValueRows } from '../proof.ts';
import { type FrameData, listedFindings, selectedFinding, type View } from '../view.ts';

const STANDING_TONES: Record<string, Tone> = {
  accepted: 'good',
  applied: 'good',
  fixed: 'good',
  disputed: 'warn',
  unverified: 'warn',
};
const SHORTEST_PREVIEW = 5;

export function FindingsPane({ frame }: { frame: FrameData }): ReactNode {
  const list = listedFindings(frame.state, frame.view);
  const viewport = usePane({ items: list.ids });
  return (
    <Pane
      viewport={viewport}
      title={[span('Findings', 'bold')]}
      status={severityCounts(frame.state.findings)}
      position={positionRow(frame, list, viewport)}
      {...findingsContent(frame, list, viewport)}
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

/** "2 selected · 7 of 22 decided · 3 of 24", as far as it fits. */
function positionRow({ state, view }: FrameData, { findings, rows }: FindingList, { cursor, width }: Viewport): Row {
  const decided = state.findings.filter(isDecided).length;
  const total = decided + state.findings.filter(awaitsDecision).length;
  const hidden = state.findings.length - findings.length;
  const part = (isShown: boolean, text: string, tone: Tone = 'muted'): Row => (isShown ? [span(text, tone)] : []);
  const parts = [
    part(view.marked.length > 0, `${view.marked.length} selected`, 'accent'),
    part(total > 0, `${decided} of ${total} decided`, decided === total ? 'good' : 'muted'),
    part(view.hidesDecided, `${hidden} hidden`, 'warn'),
    part(findings.length > 0, `${findings.indexOf(rows[cursor] as Finding) + 1} of ${findings.length}`),
  ];
  return firstFit(
    [4, 3, 2, 1].map((most) => joined(parts.slice(0, most))),
    width - 5,
  );
}

export function standingRow(finding: Finding): Row {
  const standing = standingOf(finding);
  return [span(standing, STANDING_TONES[standing] ?? 'muted')];
}

function findingsContent(frame: FrameData, { rows: findings }: FindingList, viewport: Viewport): PaneContent {
  const { state, view } = frame;
  const { width, height } = viewport;
  const filtered = view.filtering || textOf(view.filter) !== '';
  const head = filtered ? textBoxRows(view.filter, width, 1, 'Severity, status, path or word', view.filtering) : [];
  const selected = selectedFinding(state, view);
  const unmerged = unmergedRows(state, width, Math.max(selected ? 1 : 0, height - head.length - findings.length));
  if (!selected && unmerged.length > 0) return { head, rows: unmerged };
  if (!selected) return { head, rows: wrap([span(emptyText(frame), 'muted')], width) };
  const columns = { id: state.findings.at(-1)?.id.length ?? 2, members: membersOf(state).length };
  const rows = listRows(findings, viewport, (row, room) =>
    typeof row === 'string' ? clipStart([span(row, 'blue', 'bold')], room) : findingRow(row, columns, view, room),
  );
  const spare = height - head.length - Math.min(findings.length, Math.ceil(height * 0.6));
  const foot =
    spare >= SHORTEST_PREVIEW && !view.detail ? filled(previewRows(frame, selected, width, spare), spare) : [];
  return { head, rows, foot: unmerged.length > 0 ? unmerged : foot };
}

function findingRow(finding: Finding, columns: { id: number; members: number }, view: View, width: number): Row {
  const { id, severity, title, evidence, history, status, duplicateOf } = finding;
  const open = counts(finding) || status === 'unverified';
  const support = supportOf(finding, columns.members);
  const lead = [
    ...(view.marked.length > 0 ? [view.marked.includes(id) ? span('● ', 'accent') : span('○ ', 'muted')] : []),
    ...(duplicateOf ? [span('└ ', 'muted')] : []),
    ...fit([span(id, 'bold')], columns.id + 1),
    ...fit([severityBadge(severity)], 5),
    ...(width >= 44 ? [span(`${support} `, 'muted')] : []),
    evidenceMark(evidence),
    gap(1),
  ];
  const hasStanding = standingOf(finding) !== 'standing' && (status !== 'unverified' || width >= 44);
  // A narrow row has room for one of the two.
  const place = hasStanding && width < 64 ? [] : placeRow(finding, view.byFile && !duplicateOf, width);
  const tags = joined(
    [
      width >= 56 ? proofBadge(finding) : [],
      history === 'new' || (history === 'open' && !isSetAside(status) && (width >= 44 || !hasStanding))
        ? [span(history, history === 'new' ? 'accent' : 'muted')]
        : [],
      hasStanding ? standingRow(finding) : [],
      place,
    ],
    gap(1),
  );
  const faint = duplicateOf && status === 'duplicate' ? span(title, 'muted') : span(title, 'muted', 'strike');
  return spread(open ? [...lead, span(title)] : [...toned(lead, 'muted'), faint], tags, width);
}

function placeRow({ evidence }: Finding, isUnderPath: boolean, width: number): Row {
  const place = locationOf(evidence);
  if (isUnderPath) return [span(place.slice(evidence.path?.length), 'muted')];
  if (width >= 84) return clipStart([span(place, 'muted')], 30);
  const name = width >= 64 ? basename(place) : parse(evidence.path ?? '')[width >= 44 ? 'base' : 'name'];
  return clip([span(name, 'muted')], Math.floor(width / (width >= 64 ? 3 : 4)));
}

function previewRows({ state, highlight }: FrameData, finding: Finding, width: number, height: number): Row[] {
  const { evidence } = finding;
  const code = excerptRows(evidence, width, highlight, height >= 12 ? 5 : height >= 7 ? 3 : 1);
  const heading = rule(clipStart([span(locationOf(evidence) || finding.dimension, 'blue')], width - 1), width);
  const proof = proofValueRows(finding, state.subject, width);
  const detail = markdownRows(finding.detail.slice(0, width * height), width);
  return height >= 9 ? [[], heading, ...paragraphs([code, proof, detail])] : [heading, ...code, ...proof, ...detail];
}

function emptyText({ state: { findings, status, decision, stages }, view }: FrameData): string {
  if (view.hidesDecided && findings.length > 0 && textOf(view.filter) === '')
    return 'No finding is left to decide. Press . to show them all.';
  if (findings.length > 0) return 'No finding matches. Esc clears the filter.';
  if (status === 'running' && stages.length < 2) return 'Findings appear here once code has checked their evidence.';
  if (status === 'running') return 'No findings so far.';
  return status === 'finished' && decision?.outcome !== 'inconclusive'
    ? 'No findings.'
    : 'None, but the review is not complete.';
}
