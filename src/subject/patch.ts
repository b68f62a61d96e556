import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { parsePatch, type StructuredPatch } from 'diff';
import { CouncilError, messageOf } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import { type ContentShape, createBulkRule, leaveOutBulk, shapeOf } from './bulk.ts';
import { decodeText, noteNotUtf8, noteOn } from './content.ts';
import { formatInPatch, noteDocuments, requireNoKnownFormat } from './formats.ts';
import { cleanLine, countLines, statusOf } from './hunks.ts';
import { LARGE_FILE, requireWithin, sizeOf } from './limits.ts';
import { createSkipRule, SKIPPED, type SkipRule } from './skip.ts';
import type { SubjectFile } from './subject.ts';

const REMEDY = 'Give a whole unified diff in UTF-8, as `git diff` prints it. For a document, use --file.';

/** The files of a supplied patch, with unmasked hunks. An empty patch has none. */
export function readPatch(name: string, bytes: Uint8Array, config: Config): { files: SubjectFile[]; notes: string[] } {
  requireNoKnownFormat(name, bytes);
  // Far past the limit, it is not worth parsing to learn how much of it would be skipped.
  if (bytes.length > config.max_bytes + LARGE_FILE)
    requireWithin(config.max_bytes, [{ path: name, size: bytes.length }]);
  const skipRule = createSkipRule(config.exclude, config.always_send);
  const files = new Map<string, SubjectFile>();
  const repeated = new Set<string>();
  for (const section of parseSections(name, patchText(bytes))) {
    const file = describeSection(section, skipRule);
    const earlier = files.get(file.path);
    if (earlier) repeated.add(file.path);
    files.set(file.path, earlier ? joinFiles(earlier, file) : file);
  }
  const notes = [
    ...noteNotUtf8(isUtf8(bytes) ? [] : [name]),
    ...noteDocuments(
      [...files.values()].flatMap(({ path, hunks, skipped }) =>
        skipped === SKIPPED.binary ? { path, format: formatInPatch(path, hunks) } : [],
      ),
    ),
    ...noteOn([...repeated], 'Changed more than once in this patch, so later hunks build on earlier ones'),
  ];
  const bulkRule = createBulkRule(config.always_send);
  const weighed = [...files.values()].map((file) => ({
    file,
    size: sizeOf(file).size,
    suspicions: bulkRule({ ...file, shapes: shapesOf(file) }),
  }));
  return { files: leaveOutBulk(weighed), notes };
}

/** A patch does not show whether a marker stands at the top of the base's file, so there only minified text counts. */
function shapesOf({ path, status, hunks }: SubjectFile): ContentShape[] {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  return [...(status === 'added' ? [] : ['+']), ...(status === 'deleted' ? [] : ['-'])].map((foreign) => {
    const side = lines.filter((line) => line[0] !== foreign).map((line) => line.slice(1));
    const shape = shapeOf(path, Buffer.from(side.join('\n')));
    return shape === 'marked' && status !== 'added' ? null : shape;
  });
}

/** A patch as git would have printed it, whatever a terminal, a shell or an editor did to it since. */
export function patchText(bytes: Uint8Array): string {
  const decoded = decodeText(bytes).replaceAll('␍\n', '\n');
  // Forced colour shows in the headers. Elsewhere an escape code is the file's own.
  const text = /^(\u001b\[[\d;]*m)+(diff|---) /m.test(decoded) ? stripVTControlCharacters(decoded) : decoded;
  return text.endsWith('\n') ? text : `${text}\n`;
}

function parseSections(name: string, text: string): StructuredPatch[] {
  if (text.trim() === '') return [];
  try {
    if (/^diff --(cc|combined) /m.test(text)) throw new Error('it is the combined diff of a merge');
    const sections = parsePatch(standardHeaders(text)).filter((section) => section.isGit || section.hunks.length > 0);
    if (sections.length === 0) throw new Error('no changed file was found in it');
    if (sections.some((section) => !section.newFileName)) throw new Error('a change names no file');
    if (sections.some(changesNothing)) throw new Error('a file has a header and no change, as if it were cut short');
    return sections;
  } catch (error) {
    // The library quotes the offending line, which may hold a secret.
    const reason = oneLine(messageOf(error).replace(/(invalid line|Unknown line \d+).*/s, '$1'), 200);
    throw new CouncilError(`${oneLine(name)} cannot be read as a patch: ${reason}.`, REMEDY);
  }
}

function changesNothing({ hunks, isBinary, isCreate, isDelete, isRename, isCopy, newMode }: StructuredPatch): boolean {
  return hunks.length === 0 && !(isBinary || isCreate || isDelete || isRename || isCopy || newMode);
}

// Where a file has no hunks, the library would lose it in these spellings.
function standardHeaders(text: string): string {
  return text
    .replace(/^diff --git ("?)(?:[ciow]\/)?(.{1,4096}) "?(?:[ciow]\/)?\2$/gm, 'diff --git $1a/$2 $1b/$2')
    .replace(/^(?<!^index .*\n)Binary files (.{1,4096}) and (.{1,4096}) differ$/gm, 'diff --git $1 $2\n$&')
    .replace(/^GIT binary patch$/gm, 'Binary files differ');
}

function describeSection(section: StructuredPatch, skipRule: SkipRule): SubjectFile {
  const [oldPath = null, newPath = null] = pathsOf(section);
  const path = newPath ?? oldPath ?? '';
  const hunks = section.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    heading: '',
    lines: lines.filter((line) => !line.startsWith('\\')).map(cleanLine),
  }));
  const binary = hunks.length === 0 ? Boolean(section.isBinary) : formatInPatch(path, hunks) !== null;
  const { oldMode, newMode } = section;
  return {
    path,
    ...statusOf(oldPath, newPath),
    modeChanged: Boolean(oldMode && newMode && oldMode !== newMode),
    binary,
    ...countLines(hunks),
    hunks,
    digest: digest([oldPath, newPath, oldMode, newMode, hunks]),
    skipped: skipRule(path, oldPath) ?? (binary ? SKIPPED.binary : null),
  };
}

function pathsOf(section: StructuredPatch): (string | null)[] {
  const { oldFileName = '', newFileName = '', isCreate, isDelete, isRename, isCopy } = section;
  const names = [oldFileName, newFileName];
  const [oldRest, newRest] = names.map((name) => name.slice(name.indexOf('/') + 1));
  // A first folder is a prefix when only it differs, or when it is one of git's.
  const hasPrefix =
    oldFileName !== newFileName &&
    (oldRest === newRest || names.every((name) => /^([abciow]\/|\/dev\/null$)/.test(name)));
  const [oldPath = null, newPath = null] = (hasPrefix ? [oldRest, newRest] : names).map((name = '', side) =>
    names[side] === '/dev/null'
      ? null
      : name
          .split('/')
          .filter((part) => !/^\.{0,2}$/.test(part))
          .join('/'),
  );
  if (isCreate || isCopy || oldPath === null) return [null, newPath];
  if (isDelete || newPath === null) return [oldPath, null];
  // `diff -u a.orig a` compares two names, and renames nothing.
  return [isRename ? oldPath : newPath, newPath];
}

function joinFiles(earlier: SubjectFile, later: SubjectFile): SubjectFile {
  const hunks = [...earlier.hunks, ...later.hunks];
  const isWithheld = [earlier, later].some(({ skipped }) => skipped === SKIPPED.secret);
  const skipped = isWithheld ? SKIPPED.secret : earlier.skipped && later.skipped;
  const status = earlier.status === 'deleted' ? 'modified' : earlier.status;
  return { ...earlier, status, ...countLines(hunks), hunks, digest: digest([earlier.digest, later.digest]), skipped };
}
