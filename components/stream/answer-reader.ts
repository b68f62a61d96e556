/** What an answer in the making has shown so far. */
export type Piece =
  /** Text before the JSON, and text of its summary. */
  | { type: 'prose' | 'summary'; text: string }
  /** A top-level key begins. */
  | { type: 'key'; key: string }
  /** An element of a top-level list is complete. */
  | { type: 'item'; key: string; value: unknown };

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', b: '', f: '' };
const ITEM_DEPTH = 3;

/** Reads a seat's JSON as it arrives, each character once. For display only: it forgives what the engine will not. */
export class AnswerReader {
  #depth = 0;
  /** A brace in prose and the space after it: only a quotation mark next makes it the answer's start. */
  #opening = '';
  #string: 'key' | 'summary' | 'other' | null = null;
  #escape: string | null = null;
  #expectsKey = false;
  #key = '';
  #item = '';
  #pieces: Piece[] = [];

  read(text: string): Piece[] {
    this.#pieces = [];
    for (const letter of text) {
      if (this.#depth >= ITEM_DEPTH) this.#item += letter;
      if (this.#string) this.#readString(letter);
      else if (this.#depth === 0) this.#readProse(letter);
      else this.#readStructure(letter);
    }
    return this.#pieces;
  }

  #readProse(letter: string): void {
    if (this.#opening && letter === '"') {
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
    if (letter === '"') {
      this.#string = top && this.#expectsKey ? 'key' : top && this.#key === 'summary' ? 'summary' : 'other';
      if (this.#string === 'key') this.#key = '';
    } else if (letter === '{' || letter === '[') {
      this.#depth += 1;
      if (this.#depth === ITEM_DEPTH) this.#item = letter;
    } else if (letter === '}' || letter === ']') {
      if (this.#depth === ITEM_DEPTH) this.#endItem();
      this.#depth -= 1;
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
    } else if (letter === '"') {
      if (this.#string === 'key') this.#pieces.push({ type: 'key', key: this.#key });
      this.#string = null;
    } else {
      this.#take(letter);
    }
  }

  #take(text: string): void {
    if (this.#string === 'key') this.#key += text;
    else if (this.#string === 'summary') this.#write('summary', text);
  }

  #write(type: 'prose' | 'summary', text: string): void {
    const last = this.#pieces.at(-1);
    if (last?.type === type) last.text += text;
    else if (text) this.#pieces.push({ type, text });
  }

  #endItem(): void {
    try {
      this.#pieces.push({ type: 'item', key: this.#key, value: JSON.parse(this.#item) });
    } catch {
      // A broken element is not shown. The engine judges the whole answer.
    }
  }
}
