import { structuredPatch } from 'diff';
import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import { decodeText, noteOn } from './content.ts';
import { countLines } from './hunks.ts';
import { SKIPPED } from './skip.ts';
import type { CellPlace, Hunk, SubjectFile } from './subject.ts';

/** A notebook's cells as plain text, with a place for each of its lines. */
export interface NotebookSource {
  text: string;
  places: CellPlace[];
}

const NO_SOURCE: NotebookSource = { text: '', places: [] };
const EMBEDDED = /(?<=;base64,)[A-Za-z\d+/=]{200,}/g;
/** Beyond this many changed lines, comparing takes seconds, and the source is shown as rewritten. */
const MOST_EDITS = 3000;

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** The source of a Jupyter notebook of format 3 or 4. Null unless all of it is understood, so that no code goes unseen. */
export function readNotebook(bytes: Uint8Array): NotebookSource | null {
  const json = new TextDecoder().decode(bytes);
  const cells = cellsOf(parseStrictly(json));
  if (!cells) return null;
  const lineAt = lineCounter(json);
  const lines: string[] = [];
  const places: CellPlace[] = [];
  for (const [index, cell] of cells.entries()) {
    const [type, source] = [fieldOf(cell, 'cell_type'), fieldOf(cell, 'source') ?? fieldOf(cell, 'input')];
    const pieces = source?.type === 'array' ? (source.children ?? []) : source ? [source] : [];
    const isAmbiguous = fieldOf(cell, 'source') && fieldOf(cell, 'input');
    if (type?.type !== 'string' || isAmbiguous || pieces.some((piece) => piece.type !== 'string')) return null;
    for (const { text, offset } of [{ text: headerOf(cell, type), offset: type.offset }, ...linesOf(pieces)]) {
      const shown = type.value === 'markdown' ? text.replace(EMBEDDED, '[left out]') : text;
      lines.push(decodeText(Buffer.from(`${shown}\n`)));
      places.push({ cell: index + 1, line: lineAt(offset) });
    }
  }
  return { text: lines.join(''), places };
}

/** The source of the file at `path`, if it is a sound notebook. */
export function sourceOf(path: string, bytes: Uint8Array): NotebookSource | null {
  return isNotebook(path) ? readNotebook(bytes) : null;
}

/** A file with the diff of its source in place of that of its JSON. A side is null where there is no sound notebook. */
export function withSourceDiff(
  file: SubjectFile,
  before: NotebookSource | null,
  after: NotebookSource | null,
): SubjectFile {
  if (file.skipped || file.hunks.length === 0 || !(file.status === 'deleted' ? before : after)) return file;
  const [from, to] = [before ?? NO_SOURCE, after ?? NO_SOURCE];
  const hunks = compare(from.text, to.text);
  return {
    ...file,
    ...countLines(hunks),
    hunks,
    skipped: hunks.length === 0 ? SKIPPED.outputs : null,
    notebook: { old: from.places, new: to.places },
    jsonHunks: file.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(unescapeJson) })),
  };
}

/** Where a line of a file, as seats read it, stands in the real one. */
export function lineInFile({ notebook }: SubjectFile, line: number): number {
  return notebook?.new[line - 1]?.line ?? line;
}

/** A line of JSON with the text that its strings stand for, less colours. It stays one line. */
export function unescapeJson(line: string): string {
  return line.replace(/\\u001b\[[\d;]*m|\\u[\da-f]{4}|\\["\\/bfnrt]/gi, (code) => {
    const character = code.length === 6 ? String.fromCharCode(Number.parseInt(code.slice(2), 16)) : code.slice(1);
    return (code.length === 6 ? character >= ' ' : /^["\\/]$/.test(character)) ? character : ' ';
  });
}

export function noteNotebooks(files: SubjectFile[]): string[] {
  return noteOn(
    files.filter(({ notebook, skipped }) => notebook && !skipped).map(({ path }) => path),
    "Read and numbered as the source of their cells, each under a `# %%` line, without outputs or metadata. The real files are JSON, and a finding's place is given there",
  );
}

function parseStrictly(json: string): Node | undefined {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(json, errors, { disallowComments: true });
    return errors.length === 0 ? root : undefined;
  } catch {
    // Nested more deeply than the stack allows.
    return undefined;
  }
}

function cellsOf(root: Node | undefined): Node[] | null {
  const [cells, sheets] = [fieldOf(root, 'cells'), fieldOf(root, 'worksheets')];
  if (cells && sheets) return null;
  const lists = cells ? [cells] : (sheets?.children?.map((sheet) => fieldOf(sheet, 'cells')) ?? []);
  const isSound = lists.length > 0 && lists.every((list) => list?.type === 'array');
  return isSound ? lists.flatMap((list) => list?.children ?? []) : null;
}

// Of a key that stands twice, Jupyter takes the last.
function fieldOf(node: Node | undefined, key: string): Node | undefined {
  if (node?.type !== 'object') return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** As in Jupytext's percent format. Tags decide whether a cell is run, and a number would change with every cell above. */
function headerOf(cell: Node, type: Node): string {
  const tags = fieldOf(fieldOf(cell, 'metadata'), 'tags')?.children?.map(({ value }) => value) ?? [];
  const kind = type.value === 'code' ? '' : ` [${JSON.stringify(type.value).slice(1, -1)}]`;
  return `# %%${kind}${tags.length > 0 ? ` tags=${JSON.stringify(tags)}` : ''}`;
}

/** A string may hold several lines, or a part of one. */
function linesOf(pieces: Node[]): { text: string; offset: number }[] {
  const lines: { text: string; offset: number }[] = [];
  let isOpen = false;
  for (const { value, offset } of pieces) {
    for (const part of String(value).match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const [last, text] = [lines.at(-1), part.replace(/\n$/, '')];
      if (isOpen && last) last.text += text;
      else lines.push({ text, offset });
      isOpen = text === part;
    }
  }
  return lines;
}

/** Gives the line of each offset, quickly for offsets that lie close together. */
function lineCounter(text: string): (offset: number) => number {
  const starts = Array.from(text.matchAll(/\n/g), ({ index }) => index + 1);
  let line = 0;
  return (offset) => {
    while (line > 0 && (starts[line - 1] ?? 0) > offset) line -= 1;
    while ((starts[line] ?? Infinity) <= offset) line += 1;
    return line + 1;
  };
}

function compare(before: string, after: string): Hunk[] {
  const marked = (mark: string, text: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => mark + line);
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MOST_EDITS });
  const hunks = patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] }];
  // As in git, a side with no lines starts at 0.
  return hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart: before ? oldStart : 0,
    newStart: after ? newStart : 0,
    heading: '',
    lines,
  }));
}
