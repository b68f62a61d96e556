// The little of a model's Markdown that reports keep: paragraphs, lists, bold and code. Everything else is text.

export interface Span {
  text: string;
  style: 'plain' | 'bold' | 'code';
}

export type Block =
  | { kind: 'gap' }
  | { kind: 'code'; lines: string[] }
  /** `marker` is a list item's indent and bullet or number, or empty. */
  | { kind: 'text'; marker: string; spans: Span[] };

export function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let code: { fence: string; lines: string[] } | null = null;
  for (const line of markdown.trim().split('\n')) {
    const fence = /^\s*(`{3,}|~{3,})[\w+# -]*$/.exec(line)?.[1];
    if (code) {
      if (fence?.startsWith(code.fence)) code = null;
      else code.lines.push(line);
    } else if (fence) {
      code = { fence, lines: [] };
      blocks.push({ kind: 'code', lines: code.lines });
    } else if (line.trim() !== '') blocks.push(textBlock(line));
    else if (blocks.length > 0 && blocks.at(-1)?.kind !== 'gap') blocks.push({ kind: 'gap' });
  }
  return blocks;
}

export function spansOf(text: string): Span[] {
  return text.split(/(`[^`]+`|\*\*[^*`\s][^*`]*\*\*)/).flatMap((part, index): Span[] => {
    if (index % 2 === 0) return part === '' ? [] : [{ text: part, style: 'plain' }];
    return [part[0] === '`' ? { text: part.slice(1, -1), style: 'code' } : { text: part.slice(2, -2), style: 'bold' }];
  });
}

function textBlock(line: string): Block {
  const heading = /^#{1,6} +(\S.*)/.exec(line)?.[1]?.replace(/[*`]/g, '').trim();
  if (heading) return { kind: 'text', marker: '', spans: [{ text: heading, style: 'bold' }] };
  const [whole = '', indent = '', bullet] = /^( *)([-*+]|\d{1,3}[.)]) +(?=\S)/.exec(line) ?? [];
  const marker = bullet ? `${indent.length >= 2 ? '   ' : ''}${/\d/.test(bullet) ? bullet : '-'} ` : '';
  return { kind: 'text', marker, spans: spansOf(line.slice(whole.length).trim()) };
}
