/** A UTF-8 file as lines that give its bytes back exactly. */
export interface TextFile {
  /** Each with its line ending, the last one too. */
  lines: string[];
  encode(lines: readonly string[]): Buffer;
}

const BYTE_ORDER_MARK = '\uFEFF';

export function readTextFile(bytes: Buffer): TextFile {
  const whole = bytes.toString();
  const mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = whole.slice(mark.length);
  const lacksFeed = text !== '' && !text.endsWith('\n');
  const closed = lacksFeed ? text + endingOf(text.slice(0, text.lastIndexOf('\n') + 1)) : text;
  return {
    lines: closed === '' ? [] : closed.split(/(?<=\n)/),
    encode: (edited) => Buffer.from(mark + (lacksFeed ? withoutEnding(edited.join('')) : edited.join(''))),
  };
}

export function endingOf(line: string): string {
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.endsWith('\n') ? line.slice(0, -endingOf(line).length) : line;
}
