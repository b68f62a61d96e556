import { count, plain } from '../../common/text.ts';
import { logFiles } from '../../git/file-log.ts';
import type { ObjectStore } from '../../git/objects.ts';
import { MASK, maskFile, maskSecrets } from '../secrets/scan.ts';
import type { Hunk, Subject, SubjectFile } from '../subject.ts';
import { UNSAFE_PATH, type WorkspaceContent } from './files.ts';

const SEARCHED_COMMITS = 1000;
const COMMITS_A_FILE = 10;
const MESSAGE_CHARACTERS = 2000;

export function hasPast({ snapshot, files }: Subject): boolean {
  return Boolean(snapshot?.base) && files.some(existedBefore);
}

/** What `listPast` needs of git. It masks nothing, so it can be read while the workspace is listed. */
export async function readLogs({ snapshot, files }: Subject, store: ObjectStore): Promise<Map<string, string[]>> {
  const paths = files.filter(existedBefore).map(({ path, oldPath }) => oldPath ?? path);
  return snapshot?.base && paths.length > 0 ? logFiles(store, snapshot.base, paths, SEARCHED_COMMITS) : new Map();
}

/** Each changed file as it was, under `before/`, and its last commits until then, under `history/`. */
export async function listPast(
  subject: Subject,
  contents: Map<string, WorkspaceContent>,
  logs: Map<string, string[]>,
): Promise<Map<string, string>> {
  const past = new Map<string, string>();
  const shown = new Map<string, string>();
  for (const file of subject.files.filter(existedBefore)) {
    const now = file.status === 'deleted' ? { text: '' } : contents.get(file.path);
    const before = now && 'text' in now && undo(file.hunks, now.text);
    const path = file.oldPath ?? file.path;
    if (before) past.set(`before/${file.path}`, await maskFile(before, path));

    const commits = logs.get(path)?.slice(0, COMMITS_A_FILE);
    if (!commits) continue;
    for (const commit of commits) if (!shown.has(commit)) shown.set(commit, shorten(await maskSecrets(plain(commit))));
    const heading = `The newest commits that touched ${path}, of the ${count(SEARCHED_COMMITS, 'commit')} before the change that are searched:`;
    const entries = commits.length > 0 ? commits.map((commit) => shown.get(commit)) : ['None.'];
    past.set(`history/${file.path}.txt`, `${[heading, ...entries].join('\n\n')}\n`);
  }
  return past;
}

function existedBefore({ path, status, skipped }: SubjectFile): boolean {
  return !skipped && !UNSAFE_PATH.test(path) && status !== 'added' && status !== 'document';
}

/**
 * The text before these hunks; null if they do not fit it. Every line comes from the masked file or the masked diff,
 * which seats have already, so the old version can give nothing away.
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
