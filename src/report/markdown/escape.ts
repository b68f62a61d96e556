import { blocksOf, type ProseSpan, spansOf } from '../prose.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '|': '&#124;' };

// GitLab reads these after Markdown's escapes are gone: labels, milestones, epics, snippets, `[issue:1]`, wiki links, diffs.
const GITLAB_MARKUP = /[~%](?=[\w"])|[&$](?=\d)|@(?=\.)|[[*](?=[a-z_]+:\S)|\[(?=\[|TOC])|[[{](?=[+-])/gi;

/**
 * Untrusted text as one line that renders as itself, also in a table's cell: no markup, HTML or image. A zero-width
 * space keeps a forge from making a mention, an issue reference, a link or an emoji of it.
 */
export function escapeText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[@#!](?=[\w/])|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)|\bGH(?=-\d)/gi, '$&\u200b')
    .replace(GITLAB_MARKUP, '$&\u200b')
    .replace(/[\\`*[\]~$#]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/[&<>|]/g, (character) => ENTITIES[character] ?? '')
    .replace(/^( ?)([-+=/:])/, '$1\\$2')
    .replace(/^( ?\d+)([.)])(?= |$)/, '$1\\$2');
}

/** One line that keeps its code spans and bold. Not for a table's cell, where a pipe ends even a code span. */
export function escapeLine(text: string): string {
  return renderSpans(spansOf(text.replace(/\s+/g, ' ').trim()));
}

/** A model's Markdown with its paragraphs, lists, tables, bold and code, and nothing else. */
export function escapeProse(markdown: string): string {
  return blocksOf(markdown)
    .map((block) => {
      if (block.kind === 'gap') return '';
      // Without blank lines, a table would join the list before it and take in the line after it.
      if (block.kind === 'table') return `\n${markdownTable(block.rows, escapeCell)}\n`;
      return block.kind === 'code' ? codeBlock(block.lines.join('\n')) : block.marker + renderSpans(block.spans);
    })
    .join('\n');
}

/** The first row is the heading. */
export function markdownTable([heading = [], ...rows]: string[][], write = escapeText): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => write(cell)).join(' | ')} |`;
  return [line(heading), `|${'---|'.repeat(heading.length)}`, ...rows.map(line)].join('\n');
}

/** As `escapeLine`, for a table's cell. */
export function escapeCell(text: string): string {
  return text.includes('|') ? escapeText(text) : escapeLine(text);
}

export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Never to be indented or quoted: its fence holds only at the start of a line. */
export function codeBlock(code: string, language = ''): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

function renderSpans(spans: ProseSpan[]): string {
  return spans
    .map(({ text, style }, index) => {
      // Two code spans that touch would read as one longer fence, and open up what follows.
      if (style === 'code') return (spans[index - 1]?.style === 'code' ? ' ' : '') + codeSpan(text);
      return style === 'bold' ? `**${escapeText(text.trim())}**` : escapeText(text);
    })
    .join('');
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}
