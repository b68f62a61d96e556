import { CouncilError, EXIT } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { readText, requireFormat } from '../files.ts';
import { chainPaths, EMPTY_HEAD, type Head, type Link, linkOf, readHead } from './chain.ts';
import { keyPath, readKey } from './key.ts';

export interface ChainFault {
  kind: 'edited' | 'reordered' | 'removed' | 'cut' | 'head' | 'key';
  /** The first record that cannot be trusted. */
  record: number;
  message: string;
}

/** The records up to the first fault, if there is one. It needs no lock and writes nothing. */
export function verifyChain(folders: Folders): { records: Link[]; fault: ChainFault | null } {
  const { chain } = chainPaths(folders);
  // The head is read first and written last, so an append under way looks like any chain that is ahead of its head.
  const head = readHead(folders, readKey(folders));
  const lines = (readText(chain, 'latin1') ?? '').replaceAll('\r\n', '\n').split('\n');
  const unfinished = lines.pop() ?? '';
  const key = readKey(folders);
  if (head === 'missing' && lines.length === 0) return { records: [], fault: null };
  if (head === 'missing' && readHead(folders, key) !== 'missing') return verifyChain(folders);
  if (key === null || (head === 'foreign' && !lines.some((line) => linkOf(key, line)))) {
    return { records: [], fault: headFault('foreign', folders) };
  }

  const opened = lines.map((line) => linkOf(key, line));
  const last = linkOf(key, unfinished);
  if (last) opened.push(last);
  const records: Link[] = [];
  for (const record of opened) {
    const previous = records.at(-1) ?? EMPTY_HEAD;
    if (record?.seq !== previous.seq + 1 || record.prev !== previous.mac) {
      return { records, fault: linkFault(previous.seq + 1, record, opened) };
    }
    requireFormat(record.format, chain);
    records.push(record);
  }
  return { records, fault: endFault(head, records) };
}

export function headFault(head: 'missing' | 'foreign', folders: Folders): ChainFault {
  if (head === 'missing') return lostHead(1, 'missing or damaged');
  const key = process.env.COUNCIL_AUDIT_KEY ? 'COUNCIL_AUDIT_KEY' : keyPath(folders);
  return { kind: 'key', record: 1, message: `it was not sealed with the key in ${key}` };
}

export function chainError({ kind, message }: ChainFault, folders: Folders): CouncilError {
  const { chain, head } = chainPaths(folders);
  return new CouncilError(
    `The audit chain does not verify: ${message}.`,
    `${kind === 'key' ? 'Use the key that wrote it' : 'Restore it from a copy'}, or move ${chain} and ${head} aside to begin a new chain.`,
    EXIT.fail,
  );
}

function linkFault(due: number, found: Link | null, all: (Link | null)[]): ChainFault {
  if (!found || found.seq === due) return { kind: 'edited', record: due, message: `record ${due} was edited` };
  if (found.seq < due || all.some((record) => record?.seq === due)) {
    const message = `record ${found.seq} is out of order: it stands where record ${due} belongs`;
    return { kind: 'reordered', record: due, message };
  }
  return { kind: 'removed', record: due, message: `${span(due, found.seq - 1)} removed` };
}

function endFault(head: Head | 'missing' | 'foreign', records: Link[]): ChainFault | null {
  const next = records.length + 1;
  if (typeof head === 'string') return lostHead(next, head === 'missing' ? 'missing or damaged' : 'edited');
  if (head.seq >= next) return { kind: 'cut', record: next, message: `${span(next, head.seq)} cut from the end` };
  if (head.mac === (records[head.seq - 1] ?? EMPTY_HEAD).mac) return null;
  return { kind: 'edited', record: head.seq, message: `record ${head.seq} was replaced` };
}

function lostHead(record: number, how: string): ChainFault {
  return { kind: 'head', record, message: `its head file is ${how}, so records may have been cut from the end` };
}

function span(first: number, last: number): string {
  return first === last ? `record ${first} was` : `records ${first} to ${last} were`;
}
