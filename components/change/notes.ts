import { SKIPPED } from '../../src/subject/skip.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';

/** A file that a finding cites and the change leaves alone. */
export function unchangedFile(path: string): SubjectFile {
  const nothing = { modeChanged: false, binary: false, added: 0, removed: 0, hunks: [], skipped: null };
  return { path, oldPath: null, status: 'modified', digest: UNCHANGED, ...nothing };
}

const UNCHANGED = 'unchanged';

export function isUnchanged({ digest }: SubjectFile): boolean {
  return digest === UNCHANGED;
}

/** What a file's lines do not say. */
export function notesOn(file: SubjectFile): string[] {
  if (isUnchanged(file)) return [file.path ? 'Not part of the change. A finding cites it.' : 'No file has changed.'];
  const { status, oldPath, binary, skipped, notebook, modeChanged } = file;
  const isEmpty = !binary && !skipped && file.hunks.every(({ lines }) => lines.length === 0);
  const notes = [
    oldPath && `Renamed from ${oldPath}${isEmpty ? ', with the same content' : ''}.`,
    status === 'deleted' && (isEmpty ? 'This empty file is deleted.' : 'This file is deleted.'),
    status === 'added' && isEmpty && 'A new, empty file.',
    modeChanged && 'Its file mode changed.',
    binary && 'A binary file. Its content is not shown, and no seat is sent it.',
    skipped && !(binary && skipped === SKIPPED.binary) && `Not shown, and not sent to the seats (${skipped}).`,
    notebook && !skipped && 'A notebook, shown and numbered as the source of its cells, without outputs.',
  ].filter((note) => typeof note === 'string');
  return notes.length === 0 && isEmpty ? ['No line changed.'] : notes;
}
