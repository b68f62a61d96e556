import type { Finding } from '../../src/findings/finding.ts';
import type { Hunk, SubjectFile } from '../../src/subject/subject.ts';
import { memo } from '../text/memo.ts';
import { shownText } from '../text/row.ts';
import { notesOn } from './notes.ts';

export type Side = 'old' | 'new';

interface Placed {
  /** Names it within its file, however much context is shown. */
  key: string;
  /** The line of the new file at which it stands. */
  at: number;
}

export interface Line extends Placed {
  kind: 'line';
  mark: ' ' | '+' | '-';
  text: string;
  /** The line of the old file at which it stands. */
  old: number;
  /** The changed lines that it is one of, and its index on its side of them. */
  edit: Record<Side, Line[]> | null;
  index: number;
}

/** What a file's diff is read as, from top to bottom. */
export type Item =
  | Line
  | (Placed & { kind: 'finding'; finding: Finding })
  | (Placed & { kind: 'gap'; hidden: number; heading: string })
  | (Placed & { kind: 'note'; text: string });

/** The lines of the whole new file, and how many more of them are shown around each hunk. */
export interface Surroundings {
  lines: readonly string[];
  extra: number;
}

export const NO_FINDINGS: readonly Finding[] = [];

export const itemsOf = memo((file: SubjectFile, findings: readonly Finding[], around: Surroundings | null): Item[] => {
  const notes = notesOn(file).map((text, index): Item => ({ kind: 'note', key: `note ${index}`, at: 0, text }));
  const lines = linesOf(file, findings, around);
  const cards = new Map<Item | undefined, Item[]>();
  for (const finding of findings) {
    const line = lines.findLast((item) => item.kind === 'line' && isCited(item, finding, file));
    cards.set(line, [...(cards.get(line) ?? []), { kind: 'finding', key: finding.id, at: line?.at ?? 0, finding }]);
  }
  const body =
    cards.size === 0 ? lines : lines.flatMap((line) => (cards.has(line) ? [line, ...(cards.get(line) ?? [])] : line));
  return notes.concat(cards.get(undefined) ?? [], body);
});

export function sideOf({ mark }: Line): Side {
  return mark === '-' ? 'old' : 'new';
}

/** Its number on that side, if it is there. */
export function numberOn(line: Line, side: Side): number | null {
  if (side === 'old') return line.mark === '+' ? null : line.old;
  return line.mark === '-' ? null : line.at;
}

export function isCited(line: Line, { evidence, floor }: Finding, { notebook }: SubjectFile): boolean {
  const shown = numberOn(line, evidence.side);
  if (shown === null || evidence.line === null || evidence.state === 'failed') return false;
  // A floor check gives its place in a notebook's JSON.
  const number = floor && notebook ? (notebook.new[shown - 1]?.line ?? 0) : shown;
  return number >= evidence.line && number <= (evidence.endLine ?? evidence.line);
}

/** Whether a run of changed lines begins here. */
export function startsEdit(item: Item): boolean {
  return item.kind === 'line' && item === (item.edit?.old[0] ?? item.edit?.new[0]);
}

function linesOf(file: SubjectFile, findings: readonly Finding[], around: Surroundings | null): Item[] {
  const quoted = quotedLines(findings);
  const lastKnown = Math.max(around?.lines.length ?? 0, ...quoted.keys());
  const items: Item[] = [];
  let [old, at] = [1, 1];
  const fillUpTo = (end: number, next: Hunk | null): void => {
    const [start, extra] = [at, around?.extra ?? 0];
    let hidden = 0;
    const closeGap = (heading = ''): void => {
      if (hidden > 0) items.push({ kind: 'gap', key: `gap ${at - hidden}`, at: at - hidden, hidden, heading });
      hidden = 0;
    };
    const cited = [...quoted.keys()].filter((line) => line >= start && line < end);
    for (; at < Math.min(end, lastKnown + 1); at++, old++) {
      const isNear =
        extra > 0 &&
        (extra === Infinity ||
          (start > 1 && at - start < extra) ||
          (next !== null && end - at <= extra) ||
          cited.some((line) => Math.abs(line - at) <= extra));
      const text = isNear ? around?.lines[at - 1] : quoted.get(at);
      if (text === undefined) hidden += 1;
      else {
        closeGap();
        items.push(lineOf(' ', text, old, at));
      }
    }
    hidden += Math.max(0, end - at);
    at = Math.max(at, end);
    closeGap(next?.heading);
  };
  for (const hunk of file.hunks) {
    // Git numbers a side that has no lines by the line before.
    const startOf = (start: number, other: string): number =>
      start + (hunk.lines.every((line) => line[0] === other) ? 1 : 0);
    const first = startOf(hunk.newStart, '-');
    fillUpTo(first, hunk);
    [old, at] = [startOf(hunk.oldStart, '+'), first];
    let edit: Line['edit'] = null;
    for (const text of hunk.lines) {
      const line = lineOf(text[0] as Line['mark'], text.slice(1), old, at);
      edit = line.mark === ' ' ? null : (edit ?? { old: [], new: [] });
      line.edit = edit;
      line.index = (edit?.[sideOf(line)].push(line) ?? 1) - 1;
      items.push(line);
      if (line.mark !== '+') old += 1;
      if (line.mark !== '-') at += 1;
    }
  }
  fillUpTo(lastKnown + 1, null);
  return items;
}

function lineOf(mark: Line['mark'], text: string, old: number, at: number): Line {
  const key = mark === '-' ? `-${old}` : `+${at}`;
  return { kind: 'line', key, at, old, mark, text: shownText(text), edit: null, index: 0 };
}

/** A finding carries its code, so one beyond the hunks needs no file to be read. */
function quotedLines(findings: readonly Finding[]): Map<number, string> {
  const lines = findings.flatMap(({ evidence }) => (evidence.state === 'outside' ? evidence.excerpt : []));
  return new Map(lines.filter(({ mark }) => mark === ' ').map(({ number, text }) => [number, text]));
}
