// The little of a model's Markdown that reports keep: paragraphs, lists, tables, bold and code. Everything else is text.

import type { MarkdownLine } from '../common/markdown.ts';
import type { Table } from '../common/table.ts';
import { readWithTables } from '../common/table.ts';

export interface ProseSpan {
  text: string;
  style: 'plain' | 'bold' | 'code';
}

export type Block =
  | { kind: 'gap' }
  | Table
  | { kind: 'code'; lines: string[] }
  /** `marker` is a list item's indent and bullet or number, or empty. */
  | { kind: 'text'; marker: string; spans: ProseSpan[] };

export function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let code: string[] | null = null;
  for (const line of readWithTables(markdown.trim())) {
    if (line.kind === 'table') blocks.push(line);
    else if (line.kind === 'code') code?.push(line.raw);
    else if (line.kind === 'fence') {
      code = code ? null : [];
      if (code) blocks.push({ kind: 'code', lines: code });
    } else if (line.raw.trim() !== '') blocks.push(textBlock(line));
    else if (blocks.length > 0 && blocks.at(-1)?.kind !== 'gap') blocks.push({ kind: 'gap' });
  }
  return blocks;
}

export function spansOf(text: string): ProseSpan[] {
  return text.split(/(`[^`]+`|\*\*[^*`\s][^*`]*\*\*)/).flatMap((part, index): ProseSpan[] => {
    if (index % 2 === 0) return part === '' ? [] : [{ text: part, style: 'plain' }];
    return [part[0] === '`' ? { text: part.slice(1, -1), style: 'code' } : { text: part.slice(2, -2), style: 'bold' }];
  });
}

function textBlock({ kind, text, marker, indent, raw }: MarkdownLine): Block {
  const heading = kind === 'heading' && text.replace(/[*`]/g, '').trim();
  if (heading) return { kind: 'text', marker: '', spans: [{ text: heading, style: 'bold' }] };
  if (kind !== 'item') return { kind: 'text', marker: '', spans: spansOf(raw.trim()) };
  return {
    kind: 'text',
    marker: `${indent >= 2 ? '   ' : ''}${/\d/.test(marker) ? marker : '-'} `,
    spans: spansOf(text),
  };
}
