import { stripVTControlCharacters } from 'node:util';

// C0 and C1 codes except tab and line feed, and the marks that reorder text on screen.
const CONTROL_CODES = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Untrusted text made safe to print: no escape sequence, control code or tab survives. Line feeds do. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROL_CODES, '').replaceAll('\t', '  ');
}

/** Untrusted text as one printable line, cut to `limit` characters. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = plain(text).replace(/\s+/g, ' ').trim();
  return line.length > limit
    ? `${Array.from(line.slice(0, limit * 2))
        .slice(0, limit - 1)
        .join('')}…`
    : line;
}

// Intl would do for the next two, but its first use costs as much as starting Node.
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** "a, b and c". */
export function listOf(parts: readonly string[]): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}
