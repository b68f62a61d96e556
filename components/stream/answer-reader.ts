import { parseLoosely } from '../../src/engine/answers/loose-json.ts';
import { ANY_MARK, REASONING_MARKS } from '../../src/engine/answers/reasoning.ts';

/** What an answer in the making has shown so far. */
export type Piece =
  /** Text before the JSON, and text of its summary. */
  | { type: 'prose' | 'summary'; text: string }
  /** A top-level key begins. */
  | { type: 'key'; key: string }
  /** All so far was reasoning, as only its closing mark shows. */
  | { type: 'restart' }
  /** An element of a top-level list is complete. */
  | { type: 'item'; key: string; value: unknown };

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', b: '', f: '' };
const ITEM_DEPTH = 3;
const MARK_AT_END = new RegExp(`${ANY_MARK}$`, 'i');
const LONGEST_MARK = 24;

/** Reads a seat's JSON as it arrives, each character once. For display only: it forgives what the engine will not. */
export class AnswerReader {
  #depth = 0;
  /** A brace in prose and the space after it: only a quotation mark next makes it the answer's start. */
  #opening = '';
  #string: 'key' | 'summary' | 'other' | null = null;
  #quotationMark = '"';
  /** What ends the reasoning or the comment that is being read. */
  #awaited: string | null = null;
  #recent = '';
  #escape: string | null = null;
  #expectsKey = false;
  #key = '';
  #item = '';
  #pieces: Piece[] = [];

  read(text: string): Piece[] {
    this.#pieces = [];
    for (const letter of text) {
      if (this.#depth >= ITEM_DEPTH) this.#item += letter;
      this.#recent = (this.#recent + letter.toLowerCase()).slice(-LONGEST_MARK);
      if (this.#awaited) this.#readAside(letter, this.#awaited);
      else if (this.#string) this.#readString(letter);
      else {
        if (this.#depth === 0) this.#readProse(letter);
        else this.#readStructure(letter);
        this.#readMark();
      }
    }
    return this.#pieces;
  }

  #readAside(letter: string, awaited: string): void {
    if (this.#depth === 0) this.#write('prose', letter);
    if (!this.#recent.endsWith(awaited)) return;
    this.#awaited = null;
    this.#recent = '';
  }

  #readMark(): void {
    const [mark] = MARK_AT_END.exec(this.#recent) ?? [];
    if (mark === undefined) return;
    this.#awaited = REASONING_MARKS.get(mark) ?? null;
    if (this.#awaited) return;
    this.#depth = 0;
    this.#pieces.push({ type: 'restart' });
  }

  #readProse(letter: string): void {
    if (this.#opening && /["']/.test(letter)) {
      this.#opening = '';
      this.#depth = 1;
      this.#expectsKey = true;
      this.#readStructure(letter);
    } else if (this.#opening && /\s/.test(letter)) {
      this.#opening += letter;
    } else {
      this.#write('prose', this.#opening + (letter === '{' ? '' : letter));
      this.#opening = letter === '{' ? letter : '';
    }
  }

  #readStructure(letter: string): void {
    const top = this.#depth === 1;
    if (letter === '"' || letter === "'") {
      this.#quotationMark = letter;
      this.#string = top && this.#expectsKey ? 'key' : top && this.#key === 'summary' ? 'summary' : 'other';
      if (this.#string === 'key') this.#key = '';
    } else if (letter === '{' || letter === '[') {
      this.#depth += 1;
      if (this.#depth === ITEM_DEPTH) this.#item = letter;
    } else if (letter === '}' || letter === ']') {
      if (this.#depth === ITEM_DEPTH) this.#endItem();
      this.#depth -= 1;
    } else if (letter === '#' || /\/[/*]$/.test(this.#recent)) {
      this.#awaited = letter === '*' ? '*/' : '\n';
    } else if (top && (letter === ',' || letter === ':')) {
      this.#expectsKey = letter === ',';
    }
  }

  #readString(letter: string): void {
    if (this.#escape !== null) {
      const escape = this.#escape + letter;
      const unicode = escape.startsWith('u');
      this.#escape = unicode && escape.length < 5 ? escape : null;
      if (this.#escape !== null) return;
      this.#take(unicode ? String.fromCharCode(Number.parseInt(escape.slice(1), 16)) : (ESCAPES[letter] ?? letter));
    } else if (letter === '\\') {
      this.#escape = '';
    } else if (letter === this.#quotationMark) {
      if (this.#string === 'key') this.#pieces.push({ type: 'key', key: this.#key });
      this.#string = null;
    } else {
      this.#take(letter);
    }
  }

  #take(text: string): void {
    if (this.#string === 'key') this.#key += text.toLowerCase();
    else if (this.#string === 'summary') this.#write('summary', text);
  }

  #write(type: 'prose' | 'summary', text: string): void {
    const last = this.#pieces.at(-1);
    if (last?.type === type) last.text += text;
    else if (text) this.#pieces.push({ type, text });
  }

  #endItem(): void {
    // A broken element is not shown. The engine judges the whole answer.
    const parsed = parseLoosely(this.#item);
    if ('value' in parsed) this.#pieces.push({ type: 'item', key: this.#key, value: parsed.value });
  }
}
