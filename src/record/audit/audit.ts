import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { World } from '../../common/world.ts';
import type { Folders } from '../../config/folders.ts';
import { PRIVATE_FILE, readText, writeError } from '../files.ts';
import { withLock } from '../lock.ts';
import {
  type AuditEntry,
  type AuditRecord,
  chainPaths,
  EMPTY_HEAD,
  type Head,
  linkOf,
  readHead,
  recordOf,
  sealRecord,
  writeHead,
} from './chain.ts';
import { obtainKey } from './key.ts';
import { chainError, headFault, verifyChain } from './verify.ts';

export type { AuditEntry, AuditRecord };

/** Adds a record without reading the chain. `format`, `seq`, `at`, `prev` and `mac` are the chain's own keys. */
export async function appendAudit(folders: Folders, entry: AuditEntry, world: World): Promise<void> {
  const { chain, lock } = chainPaths(folders);
  try {
    const key = await obtainKey(folders);
    await withLock(lock, () => {
      const head = trustedHead(folders, key);
      const file = openSync(chain, 'a+', PRIVATE_FILE);
      try {
        const next = sealRecord(key, mendTail(file, key, head), entry, world.now());
        writeFileSync(file, next.line);
        // After a power cut the head must never be ahead of the chain.
        fdatasyncSync(file);
        writeHead(folders, key, next.head);
      } finally {
        closeSync(file);
      }
    });
  } catch (error) {
    throw writeError(error, chain);
  }
}

/** Every record, oldest first. A chain that does not verify is an error with exit code 1. */
export async function readAudit(folders: Folders): Promise<AuditRecord[]> {
  const { records, fault } = verifyChain(folders);
  if (fault) throw chainError(fault, folders);
  return records.map(recordOf);
}

/** The records of one action. A chain with none is not verified, since nothing is taken from it. */
export async function readAction(folders: Folders, action: string): Promise<AuditRecord[]> {
  if (!readText(chainPaths(folders).chain, 'latin1')?.includes(JSON.stringify(action))) return [];
  return (await readAudit(folders)).filter((record) => record.action === action);
}

/** A new head over an existing chain would hide a cut tail, so only an empty chain gets one. */
function trustedHead(folders: Folders, key: string): Head {
  const head = readHead(folders, key);
  if (typeof head !== 'string') return head;
  if (head === 'foreign' || readText(chainPaths(folders).chain)) throw chainError(headFault(head, folders), folders);
  writeHead(folders, key, EMPTY_HEAD);
  return EMPTY_HEAD;
}

/**
 * Takes in what a crashed writer left beyond the head: a whole record stays and half of one goes. A chain that is
 * behind its head goes on from the head, so that the gap stays evident.
 */
function mendTail(file: number, key: string, head: Head): Head {
  const { size } = fstatSync(file);
  const start = Math.max(0, Math.min(size, head.size) - 1);
  const tail = Buffer.alloc(size - start);
  readSync(file, tail, 0, tail.length, start);
  const lines = tail.toString('latin1').split('\n');
  const unfinished = lines.at(-1) ?? '';
  if (unfinished !== '') {
    const torn = size > head.size && (lines.length > 1 || start === 0) && !linkOf(key, unfinished);
    if (torn) ftruncateSync(file, start + tail.lastIndexOf('\n') + 1);
    else writeFileSync(file, '\n');
  }
  let { seq, mac } = head;
  for (const record of lines.map((line) => linkOf(key, line))) {
    if (record?.prev === mac) ({ seq, mac } = record);
  }
  return { seq, mac, size: fstatSync(file).size };
}
