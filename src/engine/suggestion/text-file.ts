import { isUtf8 } from 'node:buffer';

/** A file as lines that give its bytes back exactly. */
export interface TextFile {
  /** Each with its line ending, the last one too. */
  lines: string[];
  /** Null when the file's encoding has no sure spelling for the lines. */
  encode(lines: readonly string[]): Buffer | null;
}

interface Encoding {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const BYTE_ORDER_MARK = '\uFEFF';
const UTF_8: Encoding = { decode: String, encode: (text) => Buffer.from(text) };
const UTF_16: Encoding = {
  decode: (bytes) => bytes.toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
};
const UTF_16_BE: Encoding = {
  decode: (bytes) => UTF_16.decode(Buffer.from(bytes).swap16()),
  encode: (text) => UTF_16.encode(text).swap16(),
};
// Which code page it is cannot be told. Every byte survives as Latin-1, and ASCII is the same in all of them.
const UNKNOWN: Encoding = {
  decode: (bytes) => bytes.toString('latin1'),
  encode: (text) => Buffer.from(text, 'latin1'),
};

export function readTextFile(bytes: Buffer): TextFile {
  const encoding = encodingOf(bytes);
  const whole = encoding.decode(bytes);
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = whole.slice(mark.length);
  const lacksFeed = text !== '' && !text.endsWith('\n');
  const closed = lacksFeed ? text + endingOf(text.slice(0, text.lastIndexOf('\n') + 1)) : text;
  const lines = closed === '' ? [] : closed.split(/(?<=\n)/);
  return {
    lines,
    encode(edited) {
      const own = new Set(encoding === UNKNOWN ? lines : []);
      if (encoding === UNKNOWN && edited.some((line) => !own.has(line) && /[^\0-~]/.test(line))) return null;
      return encoding.encode(mark + (lacksFeed ? withoutEnding(edited.join('')) : edited.join('')));
    },
  };
}

export function endingOf(line: string): string {
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.endsWith('\n') ? line.slice(0, -endingOf(line).length) : line;
}

function encodingOf(bytes: Buffer): Encoding {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe' || mark === 'feff') return mark === 'fffe' ? UTF_16 : UTF_16_BE;
  return isUtf8(bytes) ? UTF_8 : UNKNOWN;
}
