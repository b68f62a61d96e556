import { counts, type Finding } from '../../src/findings/finding.ts';
import { standingRow } from '../run/panes/findings.tsx';
import { proofBadge } from '../run/proof.ts';
import { inline, markdownRows } from '../text/markdown.ts';
import { evidenceMark, SEVERITY_LOOKS, severityBadge, supportOf } from '../text/marks.ts';
import { clip, gap, joined, type Row, span, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const DETAIL_ROWS = 3;
const WIDEST = 100;

/** A finding under its lines. One that does not count keeps only its title. */
export function cardRows(finding: Finding, members: number, room: number): Row[] {
  const { id, severity, title, detail, evidence, status } = finding;
  const width = Math.min(room, WIDEST) - 2;
  const isOpen = counts(finding) || status === 'unverified';
  const tone = counts(finding) ? SEVERITY_LOOKS[severity].tone : 'muted';
  const proof = proofBadge(finding);
  const standing = standingRow(finding);
  const head = joined(
    [
      [span(id, 'bold')],
      [severityBadge(severity)],
      [span(members > 0 ? supportOf(finding, members) : '', 'muted')],
      proof.length > 0 ? proof : [evidenceMark(evidence)],
      standing[0]?.text === 'standing' ? [] : standing,
    ],
    gap(1),
  );
  const text = isOpen
    ? markdownRows(detail.slice(0, width * (DETAIL_ROWS + 1)), width).filter((row) => widthOf(row) > 0)
    : [];
  const body = [
    ...wrap(isOpen ? inline(title, 'bold') : [span(title, 'muted', 'strike')], width),
    ...text
      .slice(0, DETAIL_ROWS)
      .map((row, y) => (y === DETAIL_ROWS - 1 && text[y + 1] ? clip([...row, span('…')], width) : row)),
  ];
  return [
    [span('╭ ', tone), ...clip(head, width)],
    ...body.map((row, y) => [span(y === body.length - 1 ? '╰ ' : '│ ', tone), ...row]),
  ];
}
