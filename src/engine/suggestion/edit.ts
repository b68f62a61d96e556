import { isUtf8 } from 'node:buffer';
import { accessSync, chmodSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { CouncilError, messageOf } from '../../common/errors.ts';
import { isFile } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { AppliedFix, Finding } from '../../findings/finding.ts';
import { readBlobs } from '../../git/blobs.ts';
import type { Subject } from '../../subject/subject.ts';
import { UNSAFE_PATH } from '../../subject/workspace/files.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';
import { type Block, isEnclosed, locate, weightOf } from './locate.ts';
import { endingOf, readTextFile, withoutEnding } from './text-file.ts';

/** A change to some lines of a working file, which is not made yet. */
export interface FileEdit {
  /** The file as it is now, without line endings. */
  lines: string[];
  /** The index of the first line that goes. */
  start: number;
  /** With their line endings. */
  removed: string[];
  added: string[];
  /** The file reads so already, and nothing is written. */
  isMade: boolean;
  /** Writes the file, and writes it back if `record` fails. */
  make(record: () => Promise<void>): Promise<void>;
}

export interface EditSite {
  folders: Folders;
  subject: Subject;
  finding: Finding;
}

/** Finds a fix's lines in the working file, to apply it or to take it back. Lines without an ending get the file's. */
export async function planEdit(fix: AppliedFix, way: 'apply' | 'revert', site: EditSite): Promise<FileEdit> {
  const name = oneLine(fix.path, 200);
  const reviewed = await reviewedBlock(fix, site);
  const text = reviewed.text.toSpliced(reviewed.start, reviewed.length, ...fix.added.map(withoutEnding));
  const fixed = { ...reviewed, text, length: fix.added.length };
  const [from, to, wanted] = way === 'apply' ? [reviewed, fixed, fix.added] : [fixed, reviewed, fix.removed];

  const { path, bytes, mode } = readWorkingFile(fix.path, site.folders);
  if (!isUtf8(bytes))
    throw new CouncilError(`${name} is not in UTF-8, so writing it would damage it.`, 'Make the fix in your editor.');
  const file = readTextFile(bytes);
  const lines = file.lines.map(withoutEnding);
  const [found, made] = [locate(from, lines), locate(to, lines)];
  // A fix that only adds lines still holds the old ones, so those alone do not say that it is missing.
  if (made && isEnclosed(made) && weightOf(made) > weightOf(found))
    return { lines, start: made.start, removed: [], added: [], isMade: true, make: (record) => record() };
  if (!found) throw changedError(site.finding.id, name, way);

  const { start } = found;
  const removed = file.lines.slice(start, start + from.length);
  const added = wanted.map((line) => (line.endsWith('\n') ? line : line + endingOf(removed[0] ?? '')));
  const edited = file.encode(file.lines.toSpliced(start, removed.length, ...added));
  const make: FileEdit['make'] = async (record) => {
    writeWorkingFile(path, edited, mode);
    try {
      await record();
    } catch (error) {
      writeWorkingFile(path, bytes, mode);
      throw error;
    }
  };
  return { lines, start, removed, added, isMade: false, make };
}

function changedError(id: string, name: string, way: 'apply' | 'revert'): CouncilError {
  return way === 'apply'
    ? new CouncilError(
        `The lines that ${id} cites in ${name} have changed since the review.`,
        'Make the fix in your editor, or review the change again.',
      )
    : new CouncilError(
        `The lines that the fix of ${id} wrote in ${name} have been edited since.`,
        'Undo that edit first, or put the old lines back yourself and undo again.',
      );
}

/** The replaced lines in the frozen file or, where that is not at hand, in the finding's excerpt. */
async function reviewedBlock({ path, line, removed }: AppliedFix, site: EditSite): Promise<Block> {
  const { folders, subject, finding } = site;
  const lines = removed.map(withoutEnding);
  const { length } = lines;
  const standsIn = (text: string[], start: number): boolean => lines.every((one, at) => text[start + at] === one);
  if (subject.snapshot && folders.repository && !path.includes('\n')) {
    for await (const [, bytes] of readBlobs(openSnapshotObjects(folders), [`${subject.snapshot.tree}:${path}`])) {
      const text = readTextFile(bytes).lines.map(withoutEnding);
      if (standsIn(text, line - 1)) return { text, start: line - 1, length, isWhole: true };
    }
  }
  const shown = finding.evidence.excerpt.filter(({ mark }) => mark !== '-');
  const above = shown.filter(({ number }) => number < line).map(({ text }) => text);
  const below = shown.filter(({ number }) => number >= line + length).map(({ text }) => text);
  return { text: [...above, ...lines, ...below], start: above.length, length, isWhole: false };
}

function readWorkingFile(name: string, { repository, cwd }: Folders): { path: string; bytes: Buffer; mode: number } {
  const path = join(realpathSync(repository?.root ?? cwd), name);
  if (UNSAFE_PATH.test(name) || !isFile(path))
    throw new CouncilError(`${oneLine(name, 200)} is not a file of this checkout.`, 'Check out the reviewed change.');
  if (realpathSync(path) !== path) {
    throw new CouncilError(
      `${oneLine(name, 200)} is reached through a link, and council writes through none.`,
      'Make the change in your editor.',
    );
  }
  return asUserError(path, () => {
    // A rename would replace a read-only file too.
    accessSync(path, constants.W_OK);
    return { path, bytes: readFileSync(path), mode: statSync(path).mode };
  });
}

function writeWorkingFile(path: string, bytes: Buffer, mode: number): void {
  asUserError(path, () => {
    writeFileSync(path, bytes, { mode, timeout: 200 });
    // The library leaves the most usual mode to the umask.
    chmodSync(path, mode);
  });
}

function asUserError<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new CouncilError(`Cannot edit ${oneLine(path)}: ${messageOf(error)}.`, 'Make it writable, and try again.');
  }
}
