import type { ReactNode } from 'react';
import { useControls } from '../app/controls.ts';
import { describeKeys, GENERAL, type Key } from '../keys/binding.ts';
import { paragraphs } from '../text/layout.ts';
import type { Row, Span } from '../text/row.ts';
import { fit, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { closeKey } from './dialog.tsx';
import { ReaderDialog } from './reader-dialog.tsx';

export interface HelpProps {
  keys: readonly Key[];
  /** What the screen's marks mean. */
  legend?: { title: string; marks: readonly (readonly [mark: string, meaning: string])[] };
}

const KEY_COLUMN = 12;

/** Every key of a screen by group. Those that cannot act now are faint. */
export function HelpDialog({ keys, legend }: HelpProps): ReactNode {
  const controls = useControls();
  const groups = [...new Set([...keys.map(({ group }) => group).filter((group) => group !== GENERAL), GENERAL])];
  const sections = groups.map((title) => ({
    title,
    lines: keys
      .filter(({ group }) => group === title)
      .map((key): Line => [describeKeys(key), key.refusal?.() ? span(key.help, 'muted') : span(key.help)]),
  }));
  if (legend) sections.push({ ...legend, lines: legend.marks.map(([mark, meaning]) => [mark, span(meaning)]) });
  return (
    <ReaderDialog
      title={[span('Keys', 'bold')]}
      widest={96}
      rowsOf={(width) => paragraphs(sections.map(({ title, lines }) => sectionRows(title, lines, width)))}
      keys={[closeKey(controls, 'close', '?', 'q', 'enter')]}
    />
  );
}

type Line = [mark: string, meaning: Span];

function sectionRows(title: string, lines: Line[], width: number): Row[] {
  const column = Math.max(KEY_COLUMN, ...lines.map(([mark]) => mark.length + 4));
  return [
    [span(title, 'bold')],
    ...lines.flatMap(([mark, meaning]) => wrap([meaning], width, fit([span(`  ${mark}`, 'accent')], column))),
  ];
}
