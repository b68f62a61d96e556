import { closeSync, openSync, readSync } from 'node:fs';
import { oneLine } from '../common/text.ts';

/** How much of a file's start decides what it is. */
export const SAMPLE_BYTES = 8000;

/** What a symbolic link becomes, before its target. */
export const LINK_PREFIX = 'symbolic link to ';

// These still run with a zero byte in a comment, which would hide them from git's diff.
const SOURCE =
  /\.([cm]?[jt]sx?|py|rb|php|pl|lua|go|rs|java|kt|swift|cs|c|cc|cpp|h|hpp|sh|bash|zsh|ps1|bat|sql|html?|vue|svelte)$|(^|\/)(Dockerfile|Makefile)$/i;
// Windows tools save these in UTF-16, where every other byte is zero.
const PLAIN_TEXT =
  /\.(txt|md|rst|log|csv|tsv|ya?ml|json[c5l]?|toml|ini|cfg|conf|config|properties|xml|resx|reg|rc|tf|tfvars|ps[dm]1|cmd|vbs)$/i;
const GENERATED_MARKER =
  /^[\s/*#;<!-]+(@generated\b|auto-generated ?\/?>|(this (\w+ ){1,4}|code )?(auto-?|automatically )?generated\b.*(\n.*)?\bdo not (edit|modify)\b)/im;
const GENERATED_HINT =
  /^[\s/*#;<!-]+(this (\w+ ){1,4}|code )?(generated (by|from|with|using)|(auto-?|automatically )generated|A Bison parser)\b/im;

/**
 * The one decoding, for prompts and citations alike. A lone carriage return can end a comment, so it is shown.
 * Zero bytes go: a model reads past them, and the scan for secrets would not.
 */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replaceAll('\0', '').replaceAll('\r\n', '\n').replaceAll('\r', '␍');
}

export function isBinary(path: string, bytes: Buffer): boolean {
  return hasZeroByte(bytes) && !isAlwaysText(path, bytes);
}

export function isAlwaysText(path: string, bytes: Buffer): boolean {
  return SOURCE.test(path) || PLAIN_TEXT.test(path) || bytes.toString('latin1', 0, 2) === '#!';
}

export function hasZeroByte(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SAMPLE_BYTES).includes(0);
}

export function readStart(file: string | Buffer): Buffer {
  const [descriptor, sample] = [openSync(file, 'r'), Buffer.allocUnsafe(SAMPLE_BYTES)];
  try {
    return sample.subarray(0, readSync(descriptor, sample));
  } finally {
    closeSync(descriptor);
  }
}

/** What a comment in the first lines says: that a tool keeps the file, or only that one wrote it, as of a scaffold. */
export function generatorMark(bytes: Buffer): 'marked' | 'hinted' | null {
  const head = bytes.toString('latin1', 0, 500).split('\n', 5).join('\n');
  if (GENERATED_MARKER.test(head)) return 'marked';
  return GENERATED_HINT.test(head) ? 'hinted' : null;
}

/** A note that names some paths; none without any. */
export function noteOn(paths: string[], note: string): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > 10 ? ` and ${paths.length - 10} more` : '';
  return [`${note}: ${oneLine(paths.slice(0, 10).join(', '))}${more}.`];
}

/** Many paths in few words: each of `group`'s folders that holds several stands for them, with their number. */
export function foldersOf(paths: string[], group = (path: string): string => path.replace(/\/.*/s, '/')): string[] {
  const groups = new Map<string, string[]>();
  for (const path of paths) if (!groups.get(group(path))?.push(path)) groups.set(group(path), [path]);
  return [...groups].flatMap(([folder, inside]) => (inside.length > 2 ? `${folder} (${inside.length} files)` : inside));
}

export function noteNotUtf8(paths: string[]): string[] {
  return noteOn(paths, 'Not UTF-8, so some characters appear as �');
}
