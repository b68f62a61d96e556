import { gradeByPlace } from './purpose.ts';
import type { SecretGrade, SecretSighting, TextRange } from './sighting.ts';

const ARMOUR = /-----(BEGIN|END) ?[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
// The `n` of an escaped line feed is no part of the key.
const BASE64 = /(?<!\\)[A-Za-z0-9+/][A-Za-z0-9+/=]*/g;
const LONGEST_KEY = 16_000;
const FULL_ROW = 40;
/** Room for indentation, quotes and the headers of an encrypted key. */
const WIDEST_GAP = 160;

/** The bodies of private keys, also where a hunk shows only the start or the end of one. */
export function findPrivateKeys(text: string, path: string): SecretSighting[] {
  const marks = [...text.matchAll(ARMOUR)];
  return marks.flatMap((mark, index): SecretSighting[] => {
    const opens = mark[1] === 'BEGIN';
    if (!opens && index > 0) return [];
    const from = opens ? mark.index + mark[0].length : 0;
    const to = opens ? (marks[index + 1]?.index ?? text.length) : mark.index;
    const spans = findRows(text.slice(from, Math.min(to, from + LONGEST_KEY)), from);
    const length = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    const grade: SecretGrade = !opens || length < 60 ? 'doubtful' : gradeByPlace(text, mark.index, path);
    return length > 0 ? [{ kind: 'private key', spans, grade }] : [];
  });
}

function findRows(body: string, offset: number): TextRange[] {
  const rows: TextRange[] = [];
  let done = 0;
  for (const { 0: run, index } of body.matchAll(BASE64)) {
    if (index - done > WIDEST_GAP) break;
    const end = index + run.length;
    const isFull = run.length >= FULL_ROW && /[A-Z]/.test(run) && /[a-z]|AAAA/.test(run);
    const isLast = rows.length > 0 && run.length > 1 && body.length - end < WIDEST_GAP && isFiller(body.slice(end));
    if (!isFull && !isLast) continue;
    rows.push({ start: offset + index, end: offset + end });
    done = end;
  }
  return rows;
}

function isFiller(rest: string): boolean {
  return !/\w/.test(rest.replace(/\\[nr]/g, ''));
}
