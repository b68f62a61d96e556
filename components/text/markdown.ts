import { Lexer, type MarkedToken } from 'marked';
import { plain } from '../../src/common/text.ts';
import type { Tone } from './paint.ts';
import { gap, type Row, span } from './row.ts';
import { wrap } from './wrap.ts';

const FENCE = /^\s*(```|~~~)/;
const MARKS = /[*_`~[\\]/;
// Marked's time grows faster than the text on a line full of unclosed marks.
const LONGEST_STYLED = 4000;

/** Markdown as rows, indented by `indent` cells. */
export function markdownRows(text: string, width: number, indent = 0, ...tones: Tone[]): Row[] {
  let fenced = false;
  const rows = text
    .trim()
    .split('\n')
    .flatMap((line) => {
      if (!isFence(line)) return markdownLine(line, fenced, width - indent, tones);
      fenced = !fenced;
      return [];
    });
  return text.trim() === '' ? [] : rows.map((row) => [gap(indent), ...row]);
}

export function isFence(line: string): boolean {
  return FENCE.test(line);
}

/** Each line is styled alone, so that a finished line never needs reading again. */
export function markdownLine(source: string, fenced: boolean, width: number, tones: Tone[] = []): Row[] {
  const line = plain(source).trimEnd();
  const bar = [span('│ ', 'muted')];
  if (fenced) return wrap([span(line, 'accent')], width, bar, bar);
  if (/^([-*_])\1{2,}$/.test(line)) return [[span('─'.repeat(Math.max(0, width)), 'muted')]];
  const [, indent = '', mark = '', rest = line] = /^( {0,12})(#{1,6}|[-*+]|\d{1,3}[.)]|>) +(.*)$/.exec(line) ?? [];
  if (mark === '') return wrap(inline(line, ...tones), width);
  if (mark.startsWith('#')) return wrap(inline(rest, ...tones, 'bold'), width);
  if (mark === '>') return wrap(inline(rest, ...tones, 'italic'), width, bar, bar);
  return wrap(inline(rest, ...tones), width, [span(`${indent}${/\d/.test(mark) ? mark : '•'} `, 'muted')]);
}

/** One line's emphasis, code and links. */
export function inline(text: string, ...tones: Tone[]): Row {
  if (!MARKS.test(text) || text.length > LONGEST_STYLED) return [span(text, ...tones)];
  return spansOf(Lexer.lexInline(plain(text)) as MarkedToken[], tones);
}

function spansOf(tokens: MarkedToken[], tones: Tone[]): Row {
  return tokens.flatMap((token): Row => {
    switch (token.type) {
      case 'strong':
        return spansOf(token.tokens as MarkedToken[], [...tones, 'bold']);
      case 'em':
        return spansOf(token.tokens as MarkedToken[], [...tones, 'italic']);
      case 'codespan':
        return [span(token.text, ...tones, 'accent')];
      case 'escape':
        return [span(token.text, ...tones)];
      case 'link':
        return token.raw.startsWith('[')
          ? [span(token.text, ...tones), span(` (${token.href})`, 'muted')]
          : [span(token.raw, ...tones)];
      default:
        return [span(token.raw, ...tones)];
    }
  });
}
