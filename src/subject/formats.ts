import { isUtf8 } from 'node:buffer';
import { filetypemime } from 'magic-bytes.js';
import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { hasZeroByte, isAlwaysText, noteOn, SAMPLE_BYTES } from './content.ts';
import type { Hunk } from './subject.ts';

/** A kind of file that no seat can read. */
export interface FileFormat {
  name: string;
  /** How to get text from it. */
  remedy: string;
}

/** Each signature takes more than a first word, since `%PDF` and `%!` also begin comments in TeX, Erlang and MATLAB. */
const DOCUMENTS: (FileFormat & { ending: RegExp; signature: RegExp })[] = [
  {
    name: 'a PDF',
    ending: /\.pdf$/i,
    signature: /^%PDF-\d\.\d[ \t]*[\r\n](?:%[\x80-\xff]{4}|[^]*?(?<=[\r\n])\d+ \d+ obj\b)|^%PDF-\d\.\d \d+ \d+ obj\b/,
    remedy: 'Export its text, as with `pdftotext -layout FILE.pdf`',
  },
  {
    name: 'an RTF document',
    ending: /\.rtf$/i,
    signature: /^\{\\rtf\d?[\\{\s]/,
    remedy: 'Export its text, as with `pandoc FILE.rtf -o FILE.md`',
  },
  {
    name: 'a PostScript document',
    ending: /\.e?ps$/i,
    signature: /^%!(?:PS(?:-Adobe\S*.*)?[\r\n]|\r?\n%%[A-Z])|^\xc5\xd0\xd3\xc6/,
    remedy: 'Export its text, as with `ps2ascii FILE.ps`',
  },
  {
    name: 'an office document',
    ending: /\.(docx?|xlsx?|pptx?|f?od[tsp])$/i,
    signature: new RegExp(
      [
        /^PK\x03\x04[^]*?(?:\[Content_Types\]\.xml|_rels\/\.rels|docProps\/|word\/|mimetypeapplication\/|\.iwa)/,
        /^\xd0\xcf\x11\xe0/,
        /^<\?xml[^>]*>\s*(?:<\?mso-application |<office:document\s)/,
      ]
        .map(({ source }) => source)
        .join('|'),
    ),
    remedy: 'Save it as plain text or CSV, or export it, as with `pandoc FILE.docx -o FILE.md`',
  },
];
const MEDIA: (FileFormat & { mime: RegExp })[] = [
  {
    name: 'an image',
    mime: /^image\//,
    remedy: 'Describe it in words, or export its text, as with `tesseract FILE -`',
  },
  { name: 'a recording', mime: /^(audio|video)\//, remedy: 'Export a transcript' },
  { name: 'an archive', mime: /zip|tar|rar|7z|xz|zstd|compress/, remedy: 'Unpack it, and name the text files in it' },
];
const OTHER: FileFormat = { name: 'binary data', remedy: 'Save or export it as plain text in UTF-8' };
// No encoding of text has many of these, and compressed data has one in every ten bytes.
const CONTROL_CODES = /[\x00-\x07\x0e-\x1a\x1c-\x1f]/g;
const MOST_CONTROL_CODES = 0.05;

/** What the bytes are, judged by their start. Null for text, in whatever encoding. */
export function formatOf(bytes: Uint8Array): FileFormat | null {
  const sample = Buffer.from(bytes.subarray(0, SAMPLE_BYTES));
  const start = sample.toString('latin1');
  const bare = start.replace(/^(\xef\xbb\xbf)?\s*/, '');
  const document = DOCUMENTS.find(({ signature }) => signature.test(bare));
  if (document) return document;
  // UTF-16 has a zero in every other byte.
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) return null;
  // Many signatures are plain letters, such as BM and ID3, so they only name what does not begin like text.
  const isOdd = start.slice(0, 32).search(CONTROL_CODES) >= 0 || start.startsWith('\xff');
  const mimes = isOdd ? filetypemime(sample) : [];
  const media = MEDIA.find(({ mime }) => mimes.some((one) => mime.test(one)));
  if (media) return media;
  const codes = start.match(CONTROL_CODES)?.length ?? 0;
  return !isUtf8(sample) && codes > start.length * MOST_CONTROL_CODES ? OTHER : null;
}

/** The same for a file in a change, where a first line must not hide what still runs or configures. */
export function formatInChange(path: string, bytes: Buffer): FileFormat | null {
  return isAlwaysText(path, bytes) ? null : formatOf(bytes);
}

/** A patch may not show how a file begins, and then only its name tells. */
export function formatInPatch(path: string, [first]: readonly Hunk[]): FileFormat | null {
  if (!first || first.newStart > 1) return DOCUMENTS.find(({ ending }) => ending.test(path)) ?? null;
  const kept = first.lines.filter((line) => !line.startsWith('-'));
  const lines = (kept.length > 0 ? kept : first.lines).slice(0, 200).map((line) => line.slice(1));
  return formatInChange(path, Buffer.from(`${lines.join('\n').replaceAll('␍', '\r')}\n`));
}

/** Refuses what the user named or piped in, unless it is text. */
export function requireText(name: string, bytes: Uint8Array): void {
  requireNoKnownFormat(name, bytes);
  if (hasZeroByte(bytes) || formatOf(bytes)) {
    throw new CouncilError(`${oneLine(name)} is not UTF-8 text.`, `${OTHER.remedy}.`);
  }
}

/** Less strict, for a patch: it may be in UTF-16, or hold a binary file's bytes. */
export function requireNoKnownFormat(name: string, bytes: Uint8Array): void {
  const format = formatOf(bytes) ?? OTHER;
  if (format === OTHER) return;
  throw new CouncilError(`${oneLine(name)} is not UTF-8 text: it is ${format.name}.`, `${format.remedy}.`);
}

/** Notes on the documents of a change. Nobody expects its images to be read. */
export function noteDocuments(files: readonly { path: string; format: FileFormat | null }[]): string[] {
  return DOCUMENTS.flatMap((document) =>
    noteOn(
      files.filter(({ format }) => format === document).map(({ path }) => path),
      `No seat can read ${document.name}`,
    ).map((note) => `${note} ${document.remedy}, and review that with --file.`),
  );
}
