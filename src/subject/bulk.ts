import { posix } from 'node:path';
import { matchAsGitignore } from '../common/globs.ts';
import type { FileOrigin } from '../git/attributes.ts';
import { foldersOf, generatorMark, noteOn } from './content.ts';
import type { Sized } from './limits.ts';
import { isNotebook } from './notebook.ts';
import { SKIPPED } from './skip.ts';
import type { SubjectFile } from './subject.ts';

/** What a file's content says of it. */
export type ContentShape = 'minified' | 'marked' | 'hinted' | null;

/** Why a file may be bulk. It is, once the diffs of its `group` come to `least` bytes. */
export interface Suspicion {
  reason: string;
  group: string;
  least: number;
}

interface Suspect extends Pick<SubjectFile, 'path' | 'oldPath' | 'status'> {
  /** One for each side that exists. */
  shapes: ContentShape[];
}

export type BulkRule = (file: Suspect) => Suspicion[];

const KILOBYTE = 1024;
/** Less is cheap to read, and may well be written by hand, whatever its folder is called. */
const BULK = 100 * KILOBYTE;
/** Enough where nobody writes by hand. */
const SURE_BULK = 16 * KILOBYTE;
const LARGEST_DELETION = 50 * KILOBYTE;
const ALL_DELETIONS = 200 * KILOBYTE;

const FOLDERS = [
  {
    pattern:
      /^(.*?\/)??(node_modules|bower_components|jspm_packages|site-packages|\.?venv|Pods|\.yarn\/(releases|plugins|sdks|unplugged))\//s,
    reason: SKIPPED.vendored,
    least: SURE_BULK,
  },
  {
    pattern: /^(.*?\/)??(_?vendor(s|ed)?|(third|3rd)[-_]?party|Carthage|Godeps)\//is,
    reason: SKIPPED.vendored,
    least: BULK,
  },
  {
    pattern:
      /^(.*?\/)??(dist|_*generated_*|_site|htmlcov|lcov-report|storybook-static|\.(next|nuxt|output|svelte-kit))\//s,
    reason: SKIPPED.generated,
    least: BULK,
  },
];
/** Projects also keep source under these names, so only new files at the top count. */
const OUTPUT_FOLDER = /^(build|out|target|coverage)\//;
const BUNDLE = /\.([cm]?js|css)$/i;
const DATA = /\.(json|geojson|svg|map)$/i;
const BUILT_NAME =
  /(^|\/)(dist|build|out|static|assets|public|vendor)\/|[.-](bundle|chunk|min|umd|prod(uction)?|(?=[a-z_]*\d)\w{6,})\./i;
const LONG_LINE = 400;
const COMMENT = /^\s*(\/[/*]|\*|#!|$)/;

/** Minified text is nearly all long lines of dense syntax. Source with one long string or comment in it is not. */
export function shapeOf(path: string, bytes: Buffer): ContentShape {
  const mark = generatorMark(bytes);
  if (mark === 'marked' || (!BUNDLE.test(path) && !DATA.test(path))) return mark;
  const lines = bytes.toString('latin1').split('\n');
  const long = lines.filter((line) => line.length >= LONG_LINE && !line.startsWith('//')).join('');
  const plain = lines.filter((line) => line.length < LONG_LINE && !COMMENT.test(line));
  const syntax = long.length - long.replace(/[;,:(){}]/g, '').length;
  // A bundler leaves some short lines, as in template strings. Under any other name they may be someone's code.
  const isAllLong = BUILT_NAME.test(path) ? plain.join('').length <= long.length / 4 : plain.length <= 1;
  return isAllLong && (DATA.test(path) ? long.length > 0 : syntax > long.length / 50) ? 'minified' : mark;
}

/** `origins` come from the base, so that an attribute which the change adds hides nothing. */
export function createBulkRule(alwaysSend: string[], origins = new Map<string, FileOrigin>()): BulkRule {
  const isWanted = matchAsGitignore(alwaysSend);
  return (file) => {
    const { path, oldPath, status, shapes } = file;
    if (isWanted(path)) return [];
    const [origin, oldOrigin] = [origins.get(path), origins.get(oldPath ?? path)];
    if (origin === 'own' || oldOrigin === 'own')
      return suspect(file).filter(({ reason }) => reason === SKIPPED.deleted);
    // Projects call their own notebooks vendored, to keep the outputs out of GitHub's language statistics.
    const isMarked = origin && oldOrigin && !(origin === 'vendored' && isNotebook(path));
    if (isMarked) return [{ reason: SKIPPED[origin], group: path, least: 0 }];
    const wasMarked =
      /modified|deleted/.test(status) && shapes.length > 0 && shapes.every((shape) => shape === 'marked');
    return wasMarked ? [{ reason: SKIPPED.generated, group: path, least: 0 }] : suspect(file);
  };
}

/** Code does not become bulk by being moved, minified or given a marker. */
function suspect({ path, oldPath, status, shapes }: Suspect): Suspicion[] {
  const [folder, output] = [folderOf(path), OUTPUT_FOLDER.exec(path)?.[0]];
  const isMinified = shapes.length > 0 && shapes.every((shape) => shape === 'minified');
  const isMarked = shapes.includes('marked');
  const isHinted = shapes.length > 0 && shapes.every((shape) => shape === 'hinted');
  return [
    folder && folderOf(oldPath ?? path) && folder,
    status === 'added' && output && { reason: SKIPPED.generated, group: output, least: BULK },
    isMinified && { reason: SKIPPED.minified, group: path, least: BUNDLE.test(path) ? SURE_BULK : BULK },
    status === 'added' && isMarked && { reason: SKIPPED.generated, group: posix.dirname(path), least: BULK },
    isHinted && { reason: SKIPPED.generated, group: path, least: BULK },
    status === 'deleted' && { reason: SKIPPED.deleted, group: path, least: LARGEST_DELETION },
  ].flatMap((suspicion) => suspicion || []);
}

/** Marks the bulk among these files as skipped. It keeps its hunks, which are still to be scanned for secrets. */
export function leaveOutBulk(files: { file: SubjectFile; size: number; suspicions: Suspicion[] }[]): SubjectFile[] {
  const bulk = findBulk(files.flatMap(({ file, ...rest }) => (file.skipped ? [] : { ...rest, path: file.path })));
  return files.map(({ file }) => ({ ...file, skipped: bulk.get(file.path) ?? file.skipped }));
}

/** The reason for each of these paths that is bulk. */
export function findBulk(files: (Sized & { suspicions: Suspicion[] })[]): Map<string, string> {
  const keyOf = ({ reason, group }: Suspicion): string => `${reason} ${group}`;
  const totals = new Map<string, number>();
  for (const { size, suspicions } of files)
    for (const key of suspicions.map(keyOf)) totals.set(key, (totals.get(key) ?? 0) + size);
  const bulk = new Map<string, string>();
  let deleted = 0;
  for (const { path, size, suspicions } of files.toSorted((a, b) => a.size - b.size)) {
    const confirmed = suspicions.find((suspicion) => (totals.get(keyOf(suspicion)) ?? 0) >= suspicion.least);
    if (confirmed) bulk.set(path, confirmed.reason);
    else if (suspicions.some(({ reason }) => reason === SKIPPED.deleted)) {
      deleted += size;
      if (deleted > ALL_DELETIONS) bulk.set(path, SKIPPED.deleted);
    }
  }
  return bulk;
}

/** Says what is left out by its folders, since a list of files would be cut short, and how to have it read. */
export function noteBulk(files: SubjectFile[]): string[] {
  const notes = [SKIPPED.vendored, SKIPPED.generated, SKIPPED.minified, SKIPPED.deleted].flatMap((reason) => {
    const paths = files.filter(({ skipped }) => skipped === reason).map(({ path }) => path);
    const named = foldersOf(paths, (path) => folderOf(path)?.group ?? `${posix.dirname(path)}/`);
    return noteOn(named, `Named but not sent (${reason})`);
  });
  return notes.length > 0 ? [`${notes.join(' ')} A run with --always-send PATTERN reviews such files.`] : [];
}

function folderOf(path: string): Suspicion | null {
  for (const { pattern, reason, least } of FOLDERS) {
    const group = pattern.exec(path)?.[0];
    if (group) return { reason, group, least };
  }
  return null;
}
