import type { Evidence, ExcerptLine } from '../../src/findings/finding.ts';
import { inRealFile } from '../../src/findings/finding.ts';
import type { Highlighter } from '../text/highlight.ts';
import { memo } from '../text/memo.ts';
import { clip, gap, type Row, span, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const LONGEST_LINE = 1000;
const SIGNS = { '+': span('+ ', 'good'), '-': span('− ', 'bad'), ' ': gap(2) };

/** The cited code in its diff. With `most`, only that many lines around the citation. */
export const excerptRows = memo(
  (evidence: Evidence, width: number, highlight: Highlighter, most: number | null): Row[] => {
    if (evidence.state === 'failed') return failedRows(evidence, width);
    const { excerpt } = inRealFile(evidence);
    const lines = most === null ? excerpt : around(excerpt, most);
    const digits = Math.max(0, ...lines.map(({ number }) => String(number).length));
    const margin = Math.min(...lines.map(({ text }) => (text.trim() === '' ? Infinity : text.search(/\S/))));
    return lines.flatMap(({ number, mark, text, cited }) => {
      const edge = cited ? span('▌', 'warn') : gap(1);
      const gutter = [edge, span(`${String(number).padStart(digits)} `, cited ? 'bold' : 'muted'), SIGNS[mark]];
      const code = highlight(text.slice(margin, margin + LONGEST_LINE), evidence.path ?? '');
      const shown = cited ? code.map((part) => ({ ...part, tones: [...part.tones, 'bold' as const] })) : code;
      return cited
        ? wrap(shown, width, gutter, [edge, gap(widthOf(gutter) - 1)]).slice(0, most === null ? undefined : 3)
        : [clip([...gutter, ...shown], width)];
    });
  },
);

function around(lines: ExcerptLine[], most: number): ExcerptLine[] {
  const first = lines.findIndex(({ cited }) => cited);
  const from = Math.max(0, Math.min(lines.length - most, first - Math.floor((most - 1) / 2)));
  return lines.slice(from, from + most);
}

function failedRows({ problem, quote }: Evidence, width: number): Row[] {
  return [
    ...wrap([span(`The citation does not hold: ${problem ?? 'it was not found'}`, 'warn')], width, [
      span('? ', 'warn', 'bold'),
    ]),
    ...(quote ? wrap([span(quote.slice(0, LONGEST_LINE), 'muted')], width, [gap(2)]) : []),
  ];
}
