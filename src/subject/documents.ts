import { isUtf8 } from 'node:buffer';
import { realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { insideOf, isFile } from '../common/paths.ts';
import { isWithheld } from '../common/secret-files.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { decodeText, noteNotUtf8, noteOn, readStart } from './content.ts';
import { requireText } from './formats.ts';
import { addedWhole } from './hunks.ts';
import { LARGE_FILE, requireWithin } from './limits.ts';
import { isNotebook, readNotebook, sourceOf, withSourceDiff } from './notebook.ts';
import { SKIPPED } from './skip.ts';
import { readInput } from './stdin.ts';
import type { SubjectFile } from './subject.ts';
import type { Setting } from './working-tree.ts';

export const STDIN_NAME = 'stdin';

export interface Document {
  path: string;
  bytes: Uint8Array;
  isSecret?: boolean;
}

/** Reads the files that the user named. `-` is standard input. */
export async function loadDocuments(names: string[], { folders, config }: Setting): Promise<Document[]> {
  const files = [...new Set(names.map((name) => (name === '-' ? name : resolve(folders.cwd, name))))];
  const found = files.filter((file) => file !== '-' && isFile(file));
  // Of a notebook only the source counts, which is known once it is read.
  const sizes = found
    .map((file) => ({ path: basename(file), size: statSync(file).size }))
    .filter(({ path, size }) => !isNotebook(path) || size > LARGE_FILE);
  // Raising the limit would not help with a large PDF.
  for (const file of found) if (statSync(file).size > config.max_bytes) requireText(basename(file), readStart(file));
  requireWithin(config.max_bytes, sizes);
  const documents: Document[] = [];
  for (const file of files) {
    const real = found.includes(file) ? followLink(file, folders) : file;
    let path = file === '-' ? STDIN_NAME : (insideOf(folders.repository?.root ?? folders.cwd, real) ?? basename(file));
    while (documents.some((document) => document.path === path)) path = `other/${path}`;
    const isSecret = [file, real].some((name) => isWithheld(name.replaceAll(sep, '/'), false));
    documents.push({ path, bytes: await readInput(file), isSecret });
  }
  return documents;
}

/** Documents as files whose lines are all added. The user named them, so only secrecy keeps one back. */
export function describeDocuments(documents: Document[]): { files: SubjectFile[]; notes: string[] } {
  const files = documents.map(describeDocument);
  const empty = files.filter(({ added }) => added === 0).map(({ path }) => path);
  const garbled = documents.filter(({ bytes }) => !isUtf8(bytes)).map(({ path }) => path);
  return { files: files.filter(({ added }) => added > 0), notes: [...noteOn(empty, 'Empty'), ...noteNotUtf8(garbled)] };
}

function describeDocument({ path, bytes, isSecret }: Document): SubjectFile {
  requireText(path, bytes);
  const content = addedWhole(decodeText(bytes));
  const lines = content.hunks.flatMap((hunk) => hunk.lines.map((line) => line.slice(1)));
  const file: SubjectFile = {
    path,
    oldPath: null,
    status: 'document',
    modeChanged: false,
    binary: false,
    ...content,
    digest: digest([path, lines]),
    skipped: isSecret ? SKIPPED.secret : null,
  };
  const isPipedNotebook = path === STDIN_NAME && lines.some((line) => line.includes('"nbformat"'));
  return withSourceDiff(file, null, isPipedNotebook ? readNotebook(bytes) : sourceOf(path, bytes));
}

// The checkout is not trusted: its `plan.md` may be a link to any of the user's files.
function followLink(file: string, { repository }: Folders): string {
  const real = realpathSync(file);
  if (repository && insideOf(repository.root, file) && !insideOf(repository.root, real)) {
    throw new CouncilError(
      oneLine(`${insideOf(repository.root, file)} is a link that leads out of the repository, to ${real}.`),
      'If you mean to send that file, name it directly.',
    );
  }
  return real;
}
