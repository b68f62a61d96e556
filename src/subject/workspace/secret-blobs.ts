import { join } from 'node:path';
import { blobSizes, readBlobs } from '../../git/blobs.ts';
import type { Objects } from '../../git/objects.ts';
import { readStored, writeStored } from '../../record/files.ts';
import { decodeText } from '../content.ts';
import { LARGE_FILE } from '../limits.ts';
import { findSureSecrets } from '../secrets/scan.ts';
import type { TextRange } from '../secrets/sighting.ts';

declare global {
  interface ImportMeta {
    /** A digest of the scanner's source and its libraries' versions, which the bundler takes. */
    SCANNER_RULES?: string;
  }
}

/** What earlier runs found. It holds ids and offsets, and no text. */
interface ScanMemory {
  rules: string;
  clean: string[];
  secret: Record<string, TextRange[]>;
}

const RULES = import.meta.SCANNER_RULES ?? 'source';
/** How many blobs of other trees are remembered, for the next change of branch. */
const MOST_OTHERS = 20_000;

/** Where tokens and private keys stand in the decoded text of those blobs that hold any. Each blob is scanned once. */
export async function findSecretBlobs(
  store: Objects,
  stateFolder: string,
  ids: string[],
): Promise<Map<string, TextRange[]>> {
  const file = join(stateFolder, 'scanned.json');
  const memory = recall(file);
  const [clean, secret] = [new Set(memory.clean), new Map(Object.entries(memory.secret))];
  const wanted = new Set(ids);
  const unknown = [...wanted].filter((id) => !clean.has(id) && !secret.has(id));
  const readable = [...(await blobSizes(store, unknown))].filter(([, size]) => size <= LARGE_FILE).map(([id]) => id);
  for await (const [id, bytes] of readBlobs(store, readable)) {
    const spans = await findSureSecrets(decodeText(bytes));
    if (spans.length > 0) secret.set(id, spans);
    else clean.add(id);
  }
  const found = new Map([...secret].filter(([id]) => wanted.has(id)));
  if (readable.length === 0) return found;

  const others = [...clean].filter((id) => !wanted.has(id)).slice(-MOST_OTHERS);
  const kept = [...others, ...[...wanted].filter((id) => clean.has(id))];
  try {
    writeStored(file, { rules: RULES, clean: kept, secret: Object.fromEntries(secret) } satisfies ScanMemory);
  } catch {
    // The next run scans again.
  }
  return found;
}

function recall(file: string): Omit<ScanMemory, 'rules'> {
  try {
    const memory = readStored<ScanMemory>(file);
    if (memory?.rules === RULES && Array.isArray(memory.clean) && memory.secret) return memory;
  } catch {
    // A memory that cannot be read only costs the time to scan.
  }
  return { clean: [], secret: {} };
}
