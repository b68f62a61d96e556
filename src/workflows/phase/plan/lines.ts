/** A line of a plan, with what Markdown makes of it. */
export interface Line {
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

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})\s*(.*)$/;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---(?=\n)/;
const CHECKBOX = /^\[[ xX~-]\]\s*/;

export function readLines(markdown: string): Line[] {
  const source = markdown.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lines: Line[] = [];
  let fence: string | null = null;
  let inComment = false;
  for (const [index, raw] of source
    .replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ''))
    .split('\n')
    .entries()) {
    const line = { number: index + 1, raw, text: raw.trim(), level: TEXT_LEVEL, indent: raw.search(/\S|$/) };
    const [, marks = '', language = ''] = FENCE.exec(raw) ?? [];
    const previous = lines.at(-1);
    if (fence !== null) {
      const closes: boolean = marks.startsWith(fence) && language === '';
      if (closes) fence = null;
      lines.push(closes ? { ...line, kind: 'fence', text: '' } : { ...line, kind: 'code' });
    } else if (inComment || line.text.startsWith('<!--')) {
      inComment = !raw.includes('-->');
      lines.push({ ...line, raw: '', text: '', kind: 'blank' });
    } else if (marks) {
      fence = marks;
      lines.push({ ...line, kind: 'fence', text: language.toLowerCase() });
    } else if (/^(={3,}|-{3,}|\*{3,}|_{3,})$/.test(line.text)) {
      const underlines = previous?.kind === 'text' && /^[=-]/.test(raw) && (lines.at(-2)?.kind ?? 'blank') === 'blank';
      if (underlines) Object.assign(previous, { kind: 'heading', level: raw.startsWith('=') ? 1 : 2 });
      lines.push({ ...line, text: '', kind: 'blank' });
    } else lines.push({ ...line, ...classify(line.text, line.indent) });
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

function classify(text: string, indent: number): Pick<Line, 'kind' | 'text'> & { level?: number } {
  if (text === '') return { kind: 'blank', text };
  const [hashes] = /^#{1,6}(?=\s)|^#{2,6}(?=\w)/.exec(text) ?? [];
  if (hashes && indent < 4) {
    return { kind: 'heading', level: hashes.length, text: text.slice(hashes.length).replace(/ #+$/, '').trim() };
  }
  const [bullet] = /^(?:[-*+•]|\d+[.)])\s+/.exec(text) ?? [];
  if (bullet) return { kind: 'item', text: text.slice(bullet.length).replace(CHECKBOX, '') };
  return /^(\*\*|__)/.test(text) && indent < 4 ? { kind: 'bold', level: BOLD_LEVEL, text } : { kind: 'text', text };
}
