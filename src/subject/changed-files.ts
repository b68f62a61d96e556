import { isUtf8 } from 'node:buffer';
import { CouncilError } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import { type FileOrigin, originsAt } from '../git/attributes.ts';
import { blobSizes, peekBlob, readBlobs } from '../git/blobs.ts';
import { isLfsPointer } from '../git/lfs.ts';
import type { ObjectStore } from '../git/objects.ts';
import { fetchMissing } from '../git/partial-clone.ts';
import { diffBlobs, SUBMODULE, SYMLINK, sidesOf, type TreeChange, type TreeEntry } from '../git/trees.ts';
import { type BulkRule, type ContentShape, createBulkRule, leaveOutBulk, type Suspicion, shapeOf } from './bulk.ts';
import { decodeText, isBinary, LINK_PREFIX, noteNotUtf8, noteOn, SAMPLE_BYTES } from './content.ts';
import type { FileFormat } from './formats.ts';
import { formatInChange, noteDocuments } from './formats.ts';
import { countLines, parseHunks, statusOf } from './hunks.ts';
import { LARGE_FILE, requireWithin, sizeOf } from './limits.ts';
import { isNotebook, type NotebookSource, readNotebook, withSourceDiff } from './notebook.ts';
import { createSkipRule, SKIPPED } from './skip.ts';
import type { Hunk, Snapshot, SubjectFile } from './subject.ts';

interface Blob {
  id: string;
  size: number;
  start: Buffer;
  /** By each path that holds it. */
  shapes: Map<string, ContentShape>;
  source: NotebookSource | null;
}

interface PlannedDiff extends TreeChange {
  skipped: string | null;
  suspicions: Suspicion[];
  binary: boolean;
  format: FileFormat | null;
  /** The sides to compare: null where there is no text. */
  oldText: Blob | null;
  newText: Blob | null;
}

// Such a file is plain text in the checkout, also where git-crypt's filter is not set up.
const ENCRYPTED = '\0GITCRYPT';

/** The files that differ between a snapshot's base and its tree, with unmasked hunks. */
export async function readChangedFiles(
  store: ObjectStore,
  { base, tree }: Pick<Snapshot, 'base' | 'tree'>,
  changes: TreeChange[],
  config: Config,
  paths?: string[],
): Promise<{ files: SubjectFile[]; notes: string[] }> {
  const ceiling = Math.max(LARGE_FILE, config.max_bytes);
  const entries = sidesOf(changes);
  const unfetched = await fetchMissing(store, base ? [`${base}^{tree}`, tree] : [tree], entries);
  const [blobs, origins] = await Promise.all([
    sampleBlobs(
      store,
      entries.filter(({ id }) => !unfetched.has(id)),
      ceiling,
    ),
    originsAt(
      store,
      base,
      entries.map(({ path }) => path),
      // Without attributes that cannot be fetched, more is sent and nothing less.
    ).catch((error) => (unfetched.size > 0 ? new Map<string, FileOrigin>() : Promise.reject(error))),
  ]);
  const skipRule = createSkipRule(config.exclude, config.always_send, paths);
  const bulkRule = createBulkRule(config.always_send, origins);
  const plans = changes.map((change) => planFile(change, blobs, skipRule(change.path, change.before?.path), bulkRule));

  // A diff is at least as large as the change in size, which is known without comparing anything.
  const isLarge = (plan: PlannedDiff): boolean => plan.oldText !== plan.newText && Math.max(...sizesOf(plan)) > ceiling;
  const leastOf = (plan: PlannedDiff): number => {
    const [oldSize, newSize] = sizesOf(plan);
    return isLarge(plan) ? Math.max(oldSize, newSize) : Math.abs(newSize - oldSize);
  };
  const sure = plans.filter(
    (plan) => !plan.skipped && plan.suspicions.length === 0 && (isLarge(plan) || !isNotebook(plan.path)),
  );
  requireWithin(
    config.max_bytes,
    sure.map((plan) => ({ path: plan.path, size: leastOf(plan) })),
  );

  const pairs = plans.map((plan) =>
    isLarge(plan)
      ? { before: null, after: null }
      : { before: plan.oldText?.id ?? null, after: plan.newText?.id ?? null },
  );
  const patches = await diffBlobs(store, pairs);
  const garbled: string[] = [];
  const described = plans.map((plan, index) => {
    const patch = patches.get(index);
    if (!patch && pairs[index]?.before !== pairs[index]?.after) {
      throw new CouncilError(
        `Git gave no diff for ${oneLine(plan.path)}, which changed.`,
        'Check the repository with `git fsck`.',
      );
    }
    if (patch && !plan.skipped && !isUtf8(patch)) garbled.push(plan.path);
    const raw = describeFile(plan, patch ? parseHunks(decodeText(patch)) : []);
    const file = isNotebook(plan.path)
      ? withSourceDiff(raw, plan.oldText?.source ?? null, plan.newText?.source ?? null)
      : raw;
    return { file, suspicions: plan.suspicions, size: isLarge(plan) ? leastOf(plan) : sizeOf(file).size };
  });
  const files = leaveOutBulk(described);
  const whole = plans.filter(({ before, skipped }) => !skipped && before && unfetched.has(before.id));
  const notes = noteOn(
    whole.map(({ path }) => path),
    'The earlier version could not be fetched, so every line is shown as added',
  );
  return { files, notes: [...noteNotUtf8(garbled), ...noteDocuments(plans), ...notes] };
}

async function sampleBlobs(store: ObjectStore, entries: TreeEntry[], ceiling: number): Promise<Map<string, Blob>> {
  const paths = new Map<string, string[]>();
  for (const { id, mode, path } of entries) if (mode !== SUBMODULE && !paths.get(id)?.push(path)) paths.set(id, [path]);
  const ids = [...paths.keys()];
  const sample = (id: string, size: number, bytes: Buffer): Blob => ({
    id,
    size,
    start: Buffer.from(bytes.subarray(0, SAMPLE_BYTES)),
    shapes: new Map(paths.get(id)?.map((path) => [path, shapeOf(path, bytes)])),
    source: paths.get(id)?.some(isNotebook) ? readNotebook(bytes) : null,
  });
  const sizes = await blobSizes(store, ids);
  const blobs = new Map<string, Blob>();
  for (const id of ids) {
    const size = sizes.get(id);
    if (size === undefined)
      throw new CouncilError(`Git's object ${id} is missing.`, 'Fetch again, or check with `git fsck`.');
    if (size > ceiling) blobs.set(id, sample(id, size, await peekBlob(store, id)));
  }
  for await (const [id, bytes] of readBlobs(
    store,
    ids.filter((id) => !blobs.has(id)),
  )) {
    blobs.set(id, sample(id, bytes.length, bytes));
  }
  return blobs;
}

function planFile(
  change: TreeChange,
  blobs: Map<string, Blob>,
  byName: string | null,
  bulkRule: BulkRule,
): PlannedDiff {
  const { path, before, after } = change;
  const [oldBlob, newBlob] = [before, after].map((side) => side && blobs.get(side.id));
  const textOf = (blob?: Blob | null): Blob | null => (blob && !isBinary(path, blob.start) ? blob : null);
  const latest = after ? newBlob : oldBlob;
  const binary = Boolean(latest && !textOf(latest));

  let skipped = byName;
  if (oldBlob?.start.toString('latin1', 0, ENCRYPTED.length) === ENCRYPTED) skipped = SKIPPED.secret;
  if (!latest) skipped ??= (after ?? before)?.mode === SUBMODULE ? SKIPPED.submodule : SKIPPED.unfetched;
  else if (isLfsPointer(latest.start)) skipped ??= SKIPPED.lfs;
  // Such a file keeps its text sides, which are still scanned for secrets.
  const format = latest && !skipped ? formatInChange(path, latest.start) : null;
  if (binary || format) skipped ??= SKIPPED.binary;
  const shapes = [before, after].flatMap((side) => (side ? [blobs.get(side.id)?.shapes.get(side.path) ?? null] : []));
  const suspicions = bulkRule({ path, ...statusOf(before?.path ?? null, after?.path ?? null), shapes });
  return {
    ...change,
    skipped,
    suspicions,
    binary,
    format,
    oldText: binary || skipped === SKIPPED.unfetched ? null : textOf(oldBlob),
    newText: textOf(newBlob),
  };
}

function sizesOf({ oldText, newText }: PlannedDiff): [number, number] {
  return [oldText?.size ?? 0, newText?.size ?? 0];
}

function describeFile({ path, before, after, binary, format, skipped }: PlannedDiff, hunks: Hunk[]): SubjectFile {
  return {
    path,
    ...statusOf(before?.path ?? null, after?.path ?? null),
    modeChanged: Boolean(before && after && before.mode !== after.mode),
    binary: binary || format !== null,
    ...countLines(hunks),
    hunks: nameLinks(nameLinks(hunks, '-', before), '+', after),
    digest: digest([before, after]),
    skipped,
  };
}

export function nameLinks(hunks: Hunk[], marker: string, side: TreeEntry | null): Hunk[] {
  if (side?.mode !== SYMLINK) return hunks;
  const name = (line: string): string => (line[0] === marker ? marker + LINK_PREFIX + line.slice(1) : line);
  return hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(name) }));
}
