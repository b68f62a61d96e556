import { lstatSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { createPathTest } from '../common/globs.ts';
import { digest } from '../common/hash.ts';
import { isSecretFile, isWithheld } from '../common/secret-files.ts';
import type { Config } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { originsAt } from '../git/attributes.ts';
import { applyFilters, type DirtyPath, fileIn, listDirty } from '../git/dirty.ts';
import { writeTree } from '../git/index-copy.ts';
import type { ObjectStore } from '../git/objects.ts';
import { type ContentShape, createBulkRule, findBulk, shapeOf } from './bulk.ts';
import { decodeText, isBinary, noteOn, readStart } from './content.ts';
import { addedWhole } from './hunks.ts';
import { LARGE_FILE, requireWithin, type Sized } from './limits.ts';
import { isNotebook } from './notebook.ts';
import { createReportTest } from './reports.ts';
import { maskFile } from './secrets/scan.ts';
import { createSkipRule, namedOnly, SKIPPED, type SkipRule } from './skip.ts';
import type { SubjectFile } from './subject.ts';

export interface Setting {
  folders: Folders;
  config: Config;
  /** What narrows the change. */
  paths?: string[];
}

export interface FrozenTree {
  tree: string;
  isCheckout: boolean;
  /** Changed, but too private, too large or too foreign to enter the tree. */
  leftOut: SubjectFile[];
  notes: string[];
}

interface Candidate extends DirtyPath, Sized {
  modified: number;
  skipped: string | null;
  shape?: ContentShape;
}

const LARGEST_SECRET_FILE = 2 ** 20;

/**
 * Freezes the checkout as git would commit it, untracked files included, through a copy of its index. An untracked
 * credential file enters no git object, so nothing that starts from the tree can pass it on. When the tree is `reviewed`,
 * far too much text is refused before any is read; as mere surroundings, it does without what is too large.
 */
export async function freezeCheckout(
  copy: ObjectStore,
  { folders, config, paths }: Setting,
  reviewed: boolean,
  base: string | null = null,
): Promise<FrozenTree> {
  const skipRule = createSkipRule(config.exclude, config.always_send);
  const listed = await listDirty(copy);
  const { others, reports } = setOwnApart(listed, copy.root, folders);
  const dirty = await applyFilters(copy, others);
  const candidates = dirty.map((entry) => examine(copy.root, entry, skipRule));
  const ceiling = Math.max(LARGE_FILE, config.max_bytes);

  const isWithin = createPathTest(paths);
  // Up to the ceiling all is frozen, and its diff decides: a file may prove to be bulk, or a rename with no text to review.
  const whole = (): Candidate[] =>
    candidates.filter(
      (file) =>
        !file.skipped &&
        isWithin(file.path) &&
        (file.size > ceiling || (file.state === 'untracked' && !isNotebook(file.path))),
    );
  const isTooMuch = (): boolean => reviewed && whole().reduce((sum, { size }) => sum + size, 0) > ceiling;
  if (isTooMuch()) await skipBulk(copy, whole(), config, base);
  if (isTooMuch()) requireWithin(config.max_bytes, whole());

  const left = new Set<Candidate>();
  const scripts = new Map<Candidate, string>();
  let room = ceiling;
  for (const file of candidates.toSorted((a, b) => a.size - b.size)) {
    const isOptional = file.state === 'untracked' && (!reviewed || file.skipped !== null);
    const isBarred = isPrivate(file) || file.cleaned === null || file.skipped === SKIPPED.nested;
    if (isOptional && !isBarred) room -= file.size;
    if (isBarred || file.size > ceiling || (isOptional && room < 0)) left.add(file);
    const masked = isPrivate(file) ? await readMasked(copy.root, file) : null;
    // A script, such as .envrc, is code to review all the same.
    if (masked && reviewed && !isWithheld(file.path, false) && !skipRule(file.path)) scripts.set(file, masked);
  }
  const unfiltered = dirty.filter(({ cleaned }) => cleaned === null).map(({ path }) => path);
  const conflicted = dirty.filter(({ state }) => state === 'conflicted').map(({ path }) => path);
  return {
    tree: await writeTree(
      copy,
      candidates.filter((file) => !left.has(file)),
    ),
    isCheckout: true,
    leftOut: [...left].map((file) => describeLeftOut(file, scripts.get(file))),
    notes: [
      ...noteOn(conflicted, 'Git lists unresolved conflicts, taken as they stand in the checkout'),
      ...noteOn(unfiltered, "Git's clean filter cannot run here, so `git add` these to have their edits reviewed"),
      ...noteOn(reviewed ? reports : [], "Not reviewed, as it is an untracked report of council's"),
    ],
  };
}

async function skipBulk(copy: ObjectStore, files: Candidate[], config: Config, base: string | null): Promise<void> {
  const paths = files.map(({ path }) => path);
  const bulkRule = createBulkRule(config.always_send, await originsAt(copy, base, paths));
  const bulk = findBulk(
    files.map(({ path, size, state, shape = null }) => {
      // Of a tracked file's earlier content, nothing is known here.
      const isNew = state === 'untracked';
      const suspicions = bulkRule({
        path,
        oldPath: null,
        status: isNew ? 'added' : 'modified',
        shapes: isNew ? [shape] : [],
      });
      return { path, size, suspicions };
    }),
  );
  for (const file of files) file.skipped = bulk.get(file.path) ?? null;
}

/** What differs from the index, without council's reports, or its state where COUNCIL_HOME lies in the checkout. */
export async function listOwnDirty(copy: ObjectStore, folders: Folders): Promise<DirtyPath[]> {
  return applyFilters(copy, setOwnApart(await listDirty(copy), copy.root, folders).others);
}

function setOwnApart(dirty: DirtyPath[], root: string, folders: Folders): { others: DirtyPath[]; reports: string[] } {
  const own = [folders.stateFolder, folders.settingsFolder]
    .map((folder) => join(folder, sep))
    .filter((folder) => folder.length > join(root, sep).length);
  const isOwn = (path: string): boolean => own.some((folder) => join(root, path).startsWith(folder));
  const isReport = createReportTest(folders);
  const reports = dirty.flatMap(({ path, state }) => (state === 'untracked' && isReport(join(root, path)) ? path : []));
  const others = dirty.filter(({ path, state }) => state !== 'untracked' || !(isOwn(path) || reports.includes(path)));
  return { others, reports };
}

function isPrivate({ path, state }: DirtyPath): boolean {
  return state === 'untracked' && isSecretFile(path);
}

/** The scanner remembers the values, and masks them wherever else they turn up, such as in a check's output. */
async function readMasked(root: string, { path, bytes, size, cleaned }: Candidate): Promise<string | null> {
  if (size === 0 || size > LARGEST_SECRET_FILE || cleaned) return null;
  return maskFile(decodeText(readFileSync(fileIn(root, bytes))), path);
}

function examine(root: string, entry: DirtyPath, skipRule: SkipRule): Candidate {
  const { path, cleaned } = entry;
  const barred = isPrivate(entry) ? SKIPPED.secret : cleaned === null ? SKIPPED.filtered : null;
  const bare = { ...entry, size: 0, modified: 0, skipped: barred };
  if (path.endsWith('/')) return { ...bare, path: path.slice(0, -1), skipped: SKIPPED.nested };
  if (entry.state === 'deleted') return bare;
  const file = fileIn(root, entry.bytes);
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) return bare;
    const start = readStart(file);
    const skipped = barred ?? skipRule(path) ?? (isBinary(path, cleaned ?? start) ? SKIPPED.binary : null);
    return {
      ...entry,
      size: cleaned?.length ?? stats.size,
      modified: stats.mtimeMs,
      skipped,
      shape: shapeOf(path, start),
    };
  } catch {
    // Git deals with a file that has just gone, and reports one that cannot be read.
    return bare;
  }
}

function describeLeftOut({ path, size, modified, skipped, state }: Candidate, text?: string): SubjectFile {
  const file = namedOnly(path, skipped ?? SKIPPED.large, digest([path, size, modified]));
  if (text) return { ...file, ...addedWhole(text), skipped: null };
  return state === 'untracked' ? file : { ...file, status: 'modified' };
}
