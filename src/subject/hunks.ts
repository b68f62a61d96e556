import type { Hunk, SubjectFile } from './subject.ts';

const HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/s;

/** The hunks of one file's patch, as git printed it. */
export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of patch.split('\n').slice(0, -1)) {
    const header = HEADER.exec(line);
    if (header)
      hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), heading: header[3] ?? '', lines: [] });
    else if (!line.startsWith('\\')) hunks.at(-1)?.lines.push(cleanLine(line));
  }
  return hunks;
}

/** A diff line without a file's byte order mark, and with the space that some settings drop from an empty one. */
export function cleanLine(line: string): string {
  return line[1] === '\uFEFF' ? line[0] + line.slice(2) : line || ' ';
}

export function countLines(hunks: Hunk[]): Pick<SubjectFile, 'added' | 'removed'> {
  const counts = { added: 0, removed: 0 };
  for (const { lines } of hunks) {
    for (const line of lines) {
      if (line[0] === '+') counts.added += 1;
      if (line[0] === '-') counts.removed += 1;
    }
  }
  return counts;
}

/** A text as one hunk whose lines are all added. */
export function addedWhole(text: string): Pick<SubjectFile, 'added' | 'removed' | 'hunks'> {
  const lines = text.trim() === '' ? [] : text.replace(/\n$/, '').split('\n');
  const hunk = { oldStart: 0, newStart: 1, heading: '', lines: lines.map((line) => `+${line}`) };
  return { added: lines.length, removed: 0, hunks: [hunk] };
}

export function statusOf(oldPath: string | null, path: string | null): Pick<SubjectFile, 'status' | 'oldPath'> {
  if (oldPath === null) return { status: 'added', oldPath: null };
  if (path === null) return { status: 'deleted', oldPath: null };
  return oldPath === path ? { status: 'modified', oldPath: null } : { status: 'renamed', oldPath };
}
