import type { Shard, ShardPart, SubjectFile } from '../subject.ts';
import { fileHeader } from './render.ts';

/** The most that a hunk's `@@` line takes beside its heading. */
const HUNK_BYTES = 4;
const LAYOUT_FOLDER = /^(src|lib|source|main|include|tests?|specs?|__tests__)$/i;

/** A run of lines that stays together where it can, and what it takes in a prompt. */
interface MeasuredHunk {
  from: number;
  lineBytes: number[];
  bytes: number;
  headingBytes: number;
}

/**
 * Divides the files that seats read into shards whose rendering fits the budget. A break falls between groups of
 * related files where it can, else between files, hunks or lines. A line over the budget is sent whole, on its own.
 */
export function shardSubject(files: SubjectFile[], budgetBytes: number): Shard[] {
  const shards: Shard[] = [];
  let parts: ShardPart[] = [];
  let used = 0;

  function close(): void {
    if (parts.length > 0) shards.push({ parts });
    parts = [];
    used = 0;
  }

  function keepWhole(bytes: number): void {
    if (used + bytes > budgetBytes && bytes <= budgetBytes) close();
  }

  function addPiece(path: string, headerBytes: number, piece: MeasuredHunk): void {
    const opening = headerBytes + piece.headingBytes;
    keepWhole(headerBytes + piece.bytes);
    piece.lineBytes.forEach((bytes, index) => {
      const at = piece.from + index;
      const part = parts.at(-1);
      const heading = index === 0 ? piece.headingBytes : 0;
      if (part?.path === path && used + heading + bytes <= budgetBytes) {
        part.to = at + 1;
        used += heading + bytes;
        return;
      }
      if (used + opening + bytes > budgetBytes) close();
      parts.push({ path, from: at, to: at + 1 });
      used += opening + bytes;
    });
  }

  for (const group of groupRelated(files.filter((file) => file.skipped === null))) {
    const measured = group.map(measure);
    keepWhole(sum(measured.map(({ bytes }) => bytes)));
    for (const { path, headerBytes, pieces, bytes } of measured) {
      keepWhole(bytes);
      if (bytes > budgetBytes && pieces.length > 0) {
        for (const piece of pieces) addPiece(path, headerBytes, piece);
      } else {
        parts.push({ path, from: 0, to: sum(pieces.map(({ lineBytes }) => lineBytes.length)) });
        used += bytes;
      }
    }
  }
  close();
  return shards;
}

function measure(file: SubjectFile): { path: string; headerBytes: number; pieces: MeasuredHunk[]; bytes: number } {
  let from = 0;
  const pieces = file.hunks.map(({ oldStart, newStart, heading, lines }): MeasuredHunk => {
    const gutter = String(Math.max(oldStart, newStart) + lines.length).length;
    const lineBytes = lines.map((line) => gutter + Buffer.byteLength(line) + 1);
    const headingBytes = HUNK_BYTES + Buffer.byteLength(heading);
    from += lines.length;
    return { from: from - lines.length, lineBytes, headingBytes, bytes: headingBytes + sum(lineBytes) };
  });
  const headerBytes = Buffer.byteLength(fileHeader(file, true)) + 1;
  return { path: file.path, headerBytes, pieces, bytes: headerBytes + sum(pieces.map(({ bytes }) => bytes)) };
}

/** A module, its header and its tests form a group, and the groups of one folder follow each other. */
function groupRelated(files: SubjectFile[]): SubjectFile[][] {
  const groups = new Map<string, SubjectFile[]>();
  for (const file of files) {
    const folders = file.path.split('/');
    const stem = folders
      .pop()
      ?.replace(/^test_|(?<=.)\..*/gs, '')
      .replace(/([_-](test|spec)|Tests?)$/, '');
    const key = `${folders.filter((folder) => !LAYOUT_FOLDER.test(folder)).join('/')}\0${stem}`;
    const group = groups.get(key) ?? [];
    group.push(file);
    groups.set(key, group);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
