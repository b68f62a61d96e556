import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { type Document, isMap, isSeq, parseDocument, stringify, YAMLSeq } from 'yaml';
import * as z from 'zod';
import { CouncilError, codeOf, messageOf } from '../../common/errors.ts';
import { SEVERITIES } from '../../common/severity.ts';
import { parseYamlFile } from '../../config/yaml/file.ts';
import { withLock } from '../../record/lock.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';

const FORMAT = 1;
// Entries start at the margin, so that one from a report can be pasted at the end of the file.
const STYLE = { indentSeq: false, lineWidth: 0 } as const;
const EMPTY_FILE = `# Findings dismissed with \`council waive\`. Commit this file. Delete an entry to bring its finding back.
format: ${FORMAT}
waivers:
`;

/** What stands for the reason in an entry that a report offers for pasting. */
export const BLANK_REASON = 'SAY WHY';

const waiverSchema = z.strictObject({
  id: z.string().min(1),
  title: z.string(),
  path: z.string().optional(),
  reason: z.string().trim().min(1).refine(isFilledIn),
  by: z.string(),
  at: z.string(),
  dimension: z.string(),
  /** The worst that it covers. */
  severity: z.enum(SEVERITIES).optional(),
  /** A floor check and the digest of its hit. */
  check: z.string().optional(),
  /** The digests of the quoted lines. */
  code: z.string().optional(),
  /** Where each of those lines stands. */
  place: z.string().optional(),
  issue: z.string().optional(),
  /** The one subject for which it holds, where there is no code to follow. */
  subject: z.string().optional(),
  adr: z.strictObject({ path: z.string().min(1), sha256: z.hash('sha256') }).optional(),
});

const fileSchema = z.strictObject({
  format: z.literal(FORMAT).optional(),
  waivers: z.array(waiverSchema).nullish(),
});

/** A dismissed finding. `pending` is never stored: it marks a waiver that came with the reviewed change. */
export type Waiver = z.infer<typeof waiverSchema> & { pending?: boolean };

/** Entries pasted into an empty file, with no heading above them, read as well. */
export function parseWaivers(text: string): Waiver[] {
  const complete = (content: unknown): unknown => (Array.isArray(content) ? { waivers: content } : (content ?? {}));
  return parseYamlFile(WAIVER_FILE, text, fileSchema, complete).waivers ?? [];
}

/** The file's text in a checkout; empty when there is none. */
export function readWaiverFile(root: string): string {
  try {
    const file = join(root, WAIVER_FILE);
    // A link to a device or a pipe would never end.
    if (!statSync(file).isFile()) throw new Error('it is not a plain file.');
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return '';
    throw new CouncilError(`${WAIVER_FILE} cannot be read: ${messageOf(error)}`, 'Make it a readable file.');
  }
}

/** Adds the waiver, in the place of one with its id. */
export async function saveWaiver(root: string, waiver: Waiver): Promise<void> {
  if (!isFilledIn(waiver.reason))
    throw new CouncilError(`"${BLANK_REASON}" is a blank to fill in.`, 'Give the reason in your own words.');
  const masked = { ...waiver, title: await maskSecrets(waiver.title), reason: await maskSecrets(waiver.reason) };
  await editEntries(root, (entries, document) => {
    const index = entries.items.findIndex((item) => hasId(item, waiver.id));
    const old = entries.items[index];
    const entry = document.createNode(entryOf(masked));
    if (isMap(old)) entries.items[index] = Object.assign(entry, { commentBefore: old.commentBefore });
    else entries.add(entry);
  });
}

export async function removeWaiver(root: string, id: string): Promise<void> {
  if (!parseWaivers(readWaiverFile(root)).some((waiver) => waiver.id === id)) return;
  await editEntries(root, (entries) => {
    entries.items = entries.items.filter((item) => !hasId(item, id));
  });
}

/** The waiver as an entry to paste at the end of the file. */
export function renderWaiver(waiver: Waiver): string {
  return stringify([entryOf(waiver)], STYLE);
}

function isFilledIn(reason: string): boolean {
  return reason.trim().toUpperCase() !== BLANK_REASON;
}

function entryOf({ pending: _pending, ...entry }: Waiver): Waiver {
  return entry;
}

function hasId(item: unknown, id: string): boolean {
  return isMap(item) && item.get('id') === id;
}

/** Edits the syntax tree, so that comments survive, and never a file that cannot be understood. */
async function editEntries(root: string, edit: (entries: YAMLSeq, document: Document) => void): Promise<void> {
  const file = join(root, WAIVER_FILE);
  await withLock(`${file}.lock`, async () => {
    const text = readWaiverFile(root);
    parseWaivers(text);
    const { document, entries } = documentOf(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
    edit(entries, document);
    entries.flow = false;
    // `waivers: []` would not take a pasted entry.
    const printed = document.toString(STYLE);
    const edited = entries.items.length > 0 ? printed : printed.replace(/\s+\[\]$/m, '');
    try {
      await writeFile(file, text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
    } catch (error) {
      throw new CouncilError(
        `${WAIVER_FILE} cannot be written: ${messageOf(error)}`,
        'Make it writable and try again.',
      );
    }
  });
}

function documentOf(text: string): { document: Document; entries: YAMLSeq } {
  let document: Document = parseDocument(text);
  if (!isMap(document.contents)) {
    const body = text.replace(/^---$/m, '');
    document = parseDocument(isSeq(document.contents) ? EMPTY_FILE + body : `${body}\n${EMPTY_FILE}`.trimStart());
  }
  const found = document.get('waivers', true);
  if (isSeq(found)) return { document, entries: found };
  const entries = new YAMLSeq();
  document.set('waivers', entries);
  return { document, entries };
}
