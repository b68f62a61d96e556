import { type MarkdownLine, readMarkdown } from '../../../common/markdown.ts';

/** A line of a plan, with what Markdown makes of it. */
export interface PlanLine {
  number: number;
  raw: string;
  /** Without the marks of a heading, list item or checkbox. */
  text: string;
  kind: 'heading' | 'bold' | 'item' | 'text' | 'blank' | 'fence' | 'code';
  /** 1 to 6 for a heading. A bold line ranks below every heading, and any other line below that. */
  level: number;
  indent: number;
}

export const BOLD_LEVEL = 7;
export const TEXT_LEVEL = 8;

const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---(?=\n)/;
const CHECKBOX = /^\[[ xX~-]\]\s*/;

export function readLines(markdown: string): PlanLine[] {
  const source = markdown.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lines = readMarkdown(source.replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ''))).map(toPlanLine);
  // Only a line that stands alone is a heading by its underline: after a paragraph, `---` is meant as a divider.
  for (const [index, line] of lines.entries()) {
    const [underline] = /^(?:={3,}|-{3,})(?=\s*$)/.exec(lines[index + 1]?.raw ?? '') ?? [];
    if (underline && line.kind === 'text' && (lines[index - 1]?.kind ?? 'blank') === 'blank') {
      Object.assign(line, { kind: 'heading', level: underline.startsWith('=') ? 1 : 2 });
    }
  }
  return lines;
}

/** The words alone: no emphasis, leading emoji or checkbox. */
export function bare(text: string): string {
  return text
    .replace(/\*\*/g, '')
    .replace(/^__(.*?)__/, '$1')
    .replace(CHECKBOX, '')
    .replace(/^[^\p{L}\p{N}`./]+/u, '')
    .trim();
}

function toPlanLine({ kind, marker, ...rest }: MarkdownLine): PlanLine {
  const line = { ...rest, level: TEXT_LEVEL };
  if (kind === 'heading') return { ...line, kind, level: marker.length };
  if (kind === 'item') return { ...line, kind, text: line.text.replace(CHECKBOX, '') };
  if (kind === 'fence' || kind === 'code' || kind === 'blank') return { ...line, kind };
  if (kind === 'comment') return { ...line, kind: 'blank', raw: '', text: '' };
  if (kind === 'rule' || /^={3,}$/.test(line.text)) return { ...line, kind: 'blank', text: '' };
  const text = line.raw.trim();
  const isBold = /^(\*\*|__)/.test(text) && line.indent < 4;
  return isBold ? { ...line, kind: 'bold', level: BOLD_LEVEL } : { ...line, kind: 'text', text };
}
