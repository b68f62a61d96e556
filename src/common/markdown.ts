import { Lexer, type Token, Tokenizer, type TokensList } from 'marked';

/** A line, with the block that Markdown makes it a part of. */
export interface MarkdownLine {
  number: number;
  raw: string;
  /** `fence` is either end of a code block. One that never closes has only the first. */
  kind: 'heading' | 'item' | 'quote' | 'rule' | 'fence' | 'code' | 'comment' | 'text' | 'blank';
  /** Without its indent and marker. Of an opening fence, the language. */
  text: string;
  /** A heading's hashes, an item's bullet or number, or empty. */
  marker: string;
  indent: number;
}

type ClassifiedLine = Pick<MarkdownLine, 'kind' | 'text'> & { marker?: string };

/** Leaves what is inside a block unread, so that untrusted text cannot nest without end. */
class FlatLexer extends Lexer {
  override blockTokens(): TokensList {
    return Object.assign([] as Token[], { links: {} });
  }
}

const END = '\n.';

/**
 * Marked says what each block is. It is given the lines without their indent, since people and models indent more
 * loosely than CommonMark allows, and a fence or a heading that slipped must not turn into something else.
 */
export function readMarkdown(markdown: string): MarkdownLine[] {
  const tokenizer = new Tokenizer();
  tokenizer.lexer = new FlatLexer({ gfm: true, tokenizer });
  const raws = markdown.split('\n');
  const source = raws.map((raw) => raw.trim()).join('\n') + END;
  const lines: MarkdownLine[] = [];
  let offset = 0;
  while (lines.length < raws.length) {
    const first = readLine(raws[lines.length] ?? '', tokenizer);
    // A fence may open on a list item's own line.
    const start = first.kind === 'item' ? source.indexOf('\n', offset) - first.text.length : offset;
    const long = readCode(source.slice(start), tokenizer) ?? readComment(source.slice(offset), tokenizer);
    for (const reading of long ?? [first]) {
      const raw = raws[lines.length] ?? '';
      lines.push({ marker: '', ...reading, number: lines.length + 1, raw, indent: raw.search(/\S|$/) });
      offset += raw.trim().length + 1;
    }
  }
  return lines;
}

function readLine(raw: string, tokenizer: Tokenizer): ClassifiedLine {
  // "##Phase" and "•" are no Markdown, but are meant as such.
  const line = raw
    .trim()
    .replace(/^#{2,6}(?=\w)/, '$& ')
    .replace(/^•/, '-');
  if (line === '') return { kind: 'blank', text: '' };
  if (tokenizer.hr(line)) return { kind: 'rule', text: line };
  const [marker = ''] = line.split(/\s/, 1);
  const text = line.slice(marker.length).trim();
  const heading = text && raw.search(/\S/) < 4 && tokenizer.heading(line);
  if (heading) return { kind: 'heading', text: heading.text, marker };
  if (text && tokenizer.list(`${marker} text`)) return { kind: 'item', text, marker };
  return text && marker === '>' ? { kind: 'quote', text, marker } : { kind: 'text', text: raw.trim() };
}

function readCode(source: string, tokenizer: Tokenizer): ClassifiedLine[] | undefined {
  const token = tokenizer.fences(source);
  if (!token) return undefined;
  // Only a fence that never closes reaches the line that was added at the end.
  const isClosed = token.raw.length < source.length;
  const rows = token.raw.split('\n').slice(1, -1);
  return [
    { kind: 'fence', text: token.lang ?? '' },
    ...rows.map((text): ClassifiedLine => ({ kind: 'code', text })),
    ...(isClosed ? [{ kind: 'fence', text: '' } as const] : []),
  ];
}

function readComment(source: string, tokenizer: Tokenizer): ClassifiedLine[] | undefined {
  const token = source.startsWith('<!--') ? tokenizer.html(source) : undefined;
  const rows = token?.raw.length === source.length ? source.slice(0, -END.length) : token?.raw.trimEnd();
  return rows?.split('\n').map((text) => ({ kind: 'comment', text }));
}
