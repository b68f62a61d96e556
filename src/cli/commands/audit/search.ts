import type { Command } from 'commander';
import { oneLine } from '../../../common/text.ts';
import { findFolders } from '../../../config/folders.ts';
import { type AuditRecord, readAudit } from '../../../record/audit/audit.ts';
import { addExamples, wholeNumber } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

interface SearchFlags extends FormatFlag {
  limit?: number;
}

const UNSEARCHED = new Set(['format', 'seq', 'prev', 'mac']);
const UNSHOWN = new Set([
  ...UNSEARCHED,
  'at',
  'action',
  'run',
  'fingerprint',
  'subject_id',
  'seats',
  'inherited',
  'before',
  'after',
  'mark',
  'code',
  'resolved',
]);

export function defineSearch(command: Command): void {
  command
    .description('list the records that hold every word, oldest first')
    .argument('[text...]', 'words in any letter case (default: every record)')
    .option('--limit <number>', 'only the latest so many', wholeNumber)
    .action(search);
  addExamples(command, ['council audit search dismiss src/db.ts', 'council audit search --limit 20']);
}

async function search(typed: string[], flags: SearchFlags): Promise<void> {
  const words = typed.map((word) => word.toLowerCase());
  const matches = (await readAudit(await findFolders())).filter((record) => {
    const values = Object.entries(record).map(([key, value]) => (UNSEARCHED.has(key) ? '' : textOf(value)));
    const text = values.join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const records = matches.slice(Math.max(0, matches.length - (flags.limit ?? matches.length)));
  print(flags, { records }, () => (records.length > 0 ? records.flatMap(linesOf) : ['No record matches.']));
}

function textOf(value: unknown): string {
  return typeof value === 'object'
    ? Object.values(value ?? {})
        .map(textOf)
        .join('\n')
    : `${value as string}`;
}

function linesOf(record: AuditRecord): string[] {
  const { seq, at, action, run } = record;
  const details = Object.entries(record).flatMap(([key, value]) => labelled(key, value));
  return [
    oneLine(`${seq}. ${at.slice(0, 19).replace('T', ' ')} UTC · ${action}${run ? ` · run ${run}` : ''}`),
    `    ${oneLine([...details, ...changesOf(record)].join(' · '))}`,
  ];
}

/** Nothing for what is empty, or of use to the program alone. */
function labelled(key: string, value: unknown): string[] {
  const words = UNSHOWN.has(key) ? '' : wordsOf(value);
  return words === '' ? [] : [`${key}: ${words}`];
}

function wordsOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsOf).join(', ');
  if (typeof value !== 'object' || value === null) return textOf(value);
  const parts = Object.entries(value).flatMap(([key, inner]) => labelled(key, inner));
  return parts.length > 0 ? `(${parts.join(', ')})` : '';
}

function changesOf({ before, after }: AuditRecord): string[] {
  const earlier = new Map(Object.entries(before ?? {}));
  return Object.entries(after ?? {})
    .filter(([key, value]) => earlier.get(key) !== value)
    .map(([key, value]) => `${key}: ${textOf(earlier.get(key) ?? 'none')} → ${textOf(value ?? 'none')}`);
}
