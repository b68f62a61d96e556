import { count, plain } from '../../common/text.ts';
import { blobSizes, readBlobs } from '../../git/blobs.ts';
import { logFiles } from '../../git/file-log.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { decodeText } from '../content.ts';
import { sourceOf } from '../notebook.ts';
import { MASK, maskFile, maskKnown, maskSecrets } from '../secrets/scan.ts';
import { SKIPPED } from '../skip.ts';
import type { Hunk, Subject, SubjectFile } from '../subject.ts';
import { UNSAFE_PATH, type WorkspaceContent } from './files.ts';

const SEARCHED_COMMITS = 1000;
const COMMITS_A_FILE = 10;
const MESSAGE_CHARACTERS = 2000;
/** Each byte is scanned before a seat can start. */
const MOST_UNSENT_BYTES = 2 * 2 ** 20;

export function hasPast({ snapshot, files }: Subject): boolean {
  return Boolean(snapshot?.base) && files.some(existedBefore);
}

/** Each changed file as it was, under `before/`, and its last commits until then, under `history/`. */
export async function listPast(
  subject: Subject,
  store: ObjectStore,
  listing: Promise<Map<string, WorkspaceContent>>,
): Promise<Map<string, string>> {
  const base = subject.snapshot?.base;
  const files = subject.files.filter(existedBefore);
  if (!base || files.length === 0) return new Map();
  const [contents, unsent, logs] = await Promise.all([
    listing,
    readUnsent(store, base, files),
    logFiles(store, base, files.map(oldPathOf), SEARCHED_COMMITS),
  ]);
  const past = new Map<string, string>();
  for (const file of files) {
    const now = file.status === 'deleted' ? { text: '' } : contents.get(file.path);
    const before = unsent.get(file.path) ?? (now && 'text' in now && undo(file.hunks, now.text));
    if (before) past.set(`before/${file.path}`, await maskFile(before, oldPathOf(file)));
  }
  // A later file may have shown a value to be secret.
  for (const [name, text] of past) past.set(name, maskKnown(text));

  const shown = new Map<string, string>();
  for (const file of files) {
    const commits = logs.get(oldPathOf(file))?.slice(0, COMMITS_A_FILE) ?? [];
    for (const commit of commits) if (!shown.has(commit)) shown.set(commit, shorten(await maskSecrets(plain(commit))));
    const heading = `The newest commits that touched ${oldPathOf(file)}, as far as this clone has the ${count(SEARCHED_COMMITS, 'commit')} before the change:`;
    const entries = commits.length > 0 ? commits.map((commit) => shown.get(commit)) : ['None was found.'];
    past.set(`history/${file.path}.txt`, `${[heading, ...entries].join('\n\n')}\n`);
  }
  return past;
}

function existedBefore({ path, status, skipped }: SubjectFile): boolean {
  const isShown = !skipped || skipped === SKIPPED.deleted;
  return isShown && !UNSAFE_PATH.test(path) && status !== 'added' && status !== 'document';
}

function oldPathOf({ path, oldPath }: SubjectFile): string {
  return oldPath ?? path;
}

/** The unmasked text of the deleted files that are too long for a prompt, and so have no hunks. */
async function readUnsent(store: ObjectStore, base: string, files: SubjectFile[]): Promise<Map<string, string>> {
  const names = files.flatMap(({ path, skipped }) => (skipped && !/[\r\n]/.test(path) ? `${base}:${path}` : []));
  const sizes = [...(await blobSizes(store, names))].sort(([, a], [, b]) => a - b);
  let total = 0;
  const fitting = sizes.filter(([, size]) => (total += size) <= MOST_UNSENT_BYTES).map(([name]) => name);
  const texts = new Map<string, string>();
  for await (const [name, bytes] of readBlobs(store, fitting)) {
    const path = name.slice(base.length + 1);
    texts.set(path, sourceOf(path, bytes)?.text ?? decodeText(bytes));
  }
  return texts;
}

/**
 * The text before these hunks; null if they do not fit it. Every line comes from the masked file or the masked diff,
 * which seats have already.
 */
function undo(hunks: Hunk[], text: string): string | null {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  const pieces: string[][] = [];
  let done = 0;
  for (const hunk of hunks) {
    const [before, after] = [sideOf(hunk, '+'), sideOf(hunk, '-')];
    // A hunk that leaves no line names the one above it.
    const start = hunk.newStart - (after.length > 0 ? 1 : 0);
    if (start < done || !after.every((line, index) => isSameLine(line, lines[start + index]))) return null;
    pieces.push(lines.slice(done, start), before);
    done = start + after.length;
  }
  return [...pieces, lines.slice(done)].flatMap((piece) => piece.map((line) => `${line}\n`)).join('');
}

function sideOf({ lines }: Hunk, otherMark: string): string[] {
  return lines.filter((line) => line[0] !== otherMark).map((line) => line.slice(1));
}

// A whole file shows a secret that a hunk of it may not, and the other way round.
function isSameLine(line: string, other: string | undefined): boolean {
  return other !== undefined && (line === other || line.includes(MASK) || other.includes(MASK));
}

function shorten(commit: string): string {
  const text = commit.length > MESSAGE_CHARACTERS ? `${commit.slice(0, MESSAGE_CHARACTERS)}…` : commit;
  return text.replace(/\n(?=.)/g, '\n    ');
}
