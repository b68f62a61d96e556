// Each line is a record that names the MAC of the one before and ends with the MAC of its own bytes.
// The head file, sealed with the same key, says where the chain ends, which a cut tail cannot fake.
import { join } from 'node:path';
import type { Folders } from '../../config/folders.ts';
import { FORMAT, readStored, writeStored } from '../files.ts';
import { sign } from './key.ts';

export interface AuditEntry {
  action: string;
  run: string | null;
  [detail: string]: unknown;
}

export interface AuditRecord extends AuditEntry {
  format: number;
  /** 1 for the first record. */
  seq: number;
  /** ISO 8601. */
  at: string;
  prev: string;
  mac: string;
}

/** A record's place in the chain, which is read without parsing the rest. `line` holds its bytes as Latin-1. */
export interface Link extends Pick<AuditRecord, 'format' | 'seq' | 'prev' | 'mac'> {
  line: string;
}

/** The last record, and the size in bytes of the file that ends with it. */
export interface Head {
  seq: number;
  mac: string;
  size: number;
}

export const EMPTY_HEAD: Head = { seq: 0, mac: '', size: 0 };

const MAC_SUFFIX = ',"mac":""}'.length + 64;
const OPENING = /^\{"format":(\d+),"seq":(\d+),"prev":"(\w*)"/;

export function chainPaths(folders: Folders): { chain: string; head: string; lock: string } {
  const base = join(folders.stateFolder, 'audit');
  return { chain: `${base}.jsonl`, head: `${base}.head.json`, lock: `${base}.lock` };
}

/** The line that follows `head`, and the head after it. */
export function sealRecord(key: string, head: Head, entry: AuditEntry, at: number): { line: string; head: Head } {
  const link = { format: FORMAT, seq: head.seq + 1, prev: head.mac, at: new Date(at).toISOString() };
  const body = JSON.stringify({ ...link, ...entry, ...link }).slice(0, -1);
  const mac = sign(key, body);
  const line = `${body},"mac":"${mac}"}\n`;
  return { line, head: { seq: link.seq, mac, size: head.size + Buffer.byteLength(line) } };
}

/** `line` is read as Latin-1, which keeps every byte and is quick. Null unless this key wrote those very bytes. */
export function linkOf(key: string, line: string): Link | null {
  const mac = sign(key, line.slice(0, -MAC_SUFFIX), 'latin1');
  const [, format, seq, prev] = (line.endsWith(`,"mac":"${mac}"}`) && OPENING.exec(line)) || [];
  return prev === undefined ? null : { format: Number(format), seq: Number(seq), prev, mac, line };
}

export function recordOf({ line }: Link): AuditRecord {
  return JSON.parse(Buffer.from(line, 'latin1').toString()) as AuditRecord;
}

export function writeHead(folders: Folders, key: string, head: Head): void {
  writeStored(chainPaths(folders).head, { ...head, seal: sealOf(key, head) });
}

/** `foreign` is a head that this key did not seal. */
export function readHead(folders: Folders, key: string | null): Head | 'missing' | 'foreign' {
  const stored = readStored<Head & { seal: string }>(chainPaths(folders).head);
  if (!stored) return 'missing';
  const { seal, ...head } = stored;
  return key !== null && seal === sealOf(key, head) ? head : 'foreign';
}

function sealOf(key: string, { seq, mac, size }: Head): string {
  return sign(key, `head ${seq} ${mac} ${size}`);
}
