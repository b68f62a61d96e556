// An extract holds the records that one reader needs, up to some point of the chain, so that it need only verify those
// that follow. It is sealed with the chain's key and made from verified records alone, so no edit can enter it.

import { join } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { readFrom, readText, replaceFile, requireFormat } from '../files.ts';
import { readAudit } from './audit.ts';
import type { AuditRecord, Head, Link } from './chain.ts';
import { chainPaths, linkOf, readHead, recordOf } from './chain.ts';
import { readKey, sign } from './key.ts';

/** Up to this many records are quicker to verify again than the extract is to write. */
const MOST_UNSAVED = 200;

export interface AuditExtract {
  name: string;
  /** Changes with `select`, so that a stored extract is made again. */
  version: number;
  /** Keeps the order, and gives the same whether or not earlier records have been through it before. */
  select(records: readonly AuditRecord[]): AuditRecord[];
}

interface SavedExtract {
  version: number;
  /** The last record that it covers. */
  end: Head;
  records: AuditRecord[];
}

/** The selected records, oldest first. Where the extract does not fit the chain, all is read as by `readAudit`. */
export async function readExtract(folders: Folders, extract: AuditExtract): Promise<AuditRecord[]> {
  const path = join(folders.stateFolder, `audit.${extract.name}.extract`);
  const key = readKey(folders);
  // Read before the chain, so that it is no further on than the records are.
  const head = readHead(folders, key);
  if (key === null || typeof head === 'string') return extract.select(await readAudit(folders));

  const saved = load(path, key);
  const later = saved?.version === extract.version ? recordsAfter(folders, key, saved.end, head) : null;
  const unsaved = (later ?? (await readAudit(folders))).filter(({ seq }) => seq <= head.seq);
  const records = extract.select([...((later && saved?.records) ?? []), ...unsaved]);
  if (unsaved.length > MOST_UNSAVED) save(path, key, { version: extract.version, end: head, records });
  return records;
}

/** The records from one head to a later one; null unless they link the two, from the very place where `start` ended. */
function recordsAfter(folders: Folders, key: string, start: Head, head: Head): AuditRecord[] | null {
  const { chain } = chainPaths(folders);
  const ending = `"mac":"${start.mac}"}\n`;
  const text = readFrom(chain, start.size - ending.length).toString('latin1');
  if (!text.startsWith(ending)) return null;
  const links: Link[] = [];
  for (const line of text.slice(ending.length).split('\n').slice(0, -1)) {
    const link = linkOf(key, line);
    if (link?.prev !== (links.at(-1) ?? start).mac) return null;
    requireFormat(link.format, chain);
    links.push(link);
  }
  return [start, ...links].some(({ mac }) => mac === head.mac) ? links.map(recordOf) : null;
}

function load(path: string, key: string): SavedExtract | null {
  const [seal, body = ''] = readText(path)?.split('\n') ?? [];
  return seal === sealOf(key, body) ? (JSON.parse(body) as SavedExtract) : null;
}

function save(path: string, key: string, saved: SavedExtract): void {
  const body = JSON.stringify(saved);
  try {
    replaceFile(path, `${sealOf(key, body)}\n${body}\n`);
  } catch {
    // In a folder that cannot be written, each read takes longer and gives the same.
  }
}

function sealOf(key: string, body: string): string {
  return sign(key, `extract ${body}`);
}
