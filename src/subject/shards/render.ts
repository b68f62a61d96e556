import { oneLine } from '../../common/text.ts';
import { MASK } from '../secrets/scan.ts';
import type { Shard, Subject, SubjectFile, Workspace } from '../subject.ts';
import { type NumberedLine, type Stretch, stretchesOf, widen } from './rows.ts';

export const GUTTER_LEGEND = [
  '`===` starts a file and `@@` a stretch of it.',
  'Each line starts with its number, then `+` (added), `-` (removed; numbered as in the old file) or a space (unchanged).',
  'A line without a number follows on from the one above. Leave this gutter out of quotes.',
  `\`${MASK}\` stands for a secret value that was hidden from you: the real file holds the value, not this marker.`,
].join(' ');

/** Up to this size a shard is cheap: every line is numbered, and code around the hunks may fill it up. */
const SMALL_SHARD = 24_000;
/** What line numbers may add to a larger shard, since every member is sent them. */
const GUTTER_SHARE = 0.1;
const NUMBERING_STEPS = [1, 5, 10];
const WIDEST_STEP = 25;
const SURROUND_LINES = [60, 30, 15, 5];

interface Section {
  header: string;
  stretches: Stretch[];
}

/** A shard as seats read it. With `surround`, code around each hunk is added as far as `budgetBytes` has room. */
export function renderShard(
  subject: Subject,
  shard: Shard,
  surround?: Pick<Workspace, 'read'>,
  budgetBytes = SMALL_SHARD,
): string {
  const files = new Map(subject.files.map((file) => [file.path, file]));
  const sections = shard.parts.flatMap((part) => {
    const file = files.get(part.path);
    if (!file) return [];
    const isPartial = part.to - part.from < file.hunks.reduce((total, hunk) => total + hunk.lines.length, 0);
    return [{ file, isPartial, header: fileHeader(file, isPartial), stretches: stretchesOf(file, part) }];
  });
  const text = print(sections, chooseStep(sections));
  const room = Math.min(budgetBytes, SMALL_SHARD);
  if (!surround || Buffer.byteLength(text) >= room) return text;

  const sources = sections.map(({ file, isPartial }) => (isPartial ? null : surround.read(file.path)));
  for (const reach of SURROUND_LINES) {
    const widened = sections.map(({ header, stretches }, index) => ({
      header,
      stretches: widen(stretches, sources[index] ?? '', reach),
    }));
    const wider = print(widened, 1);
    if (Buffer.byteLength(wider) <= room) return wider;
  }
  return text;
}

export function fileHeader(file: SubjectFile, isPartial: boolean): string {
  const facts = [
    file.status === 'renamed' && file.oldPath ? `renamed from ${showPath(file.oldPath)}` : file.status,
    ...(file.modeChanged ? ['mode changed'] : []),
    ...(isPartial ? ['in part'] : []),
  ];
  return `=== ${showPath(file.path)} (${facts.join(', ')})`;
}

/** A name that could pass for anything else is written as a JSON string. */
function showPath(path: string): string {
  if (oneLine(path) === path && !/["\\]/.test(path)) return path;
  return JSON.stringify(path).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function chooseStep(sections: Section[]): number {
  const rows = sections.flatMap(({ stretches }) => stretches.flatMap((stretch) => stretch.rows));
  const size = rows.reduce((total, row) => total + row.text.length + 1, 0);
  const gutter = rows.reduce((total, row) => total + String(row.number).length, 0);
  if (size <= SMALL_SHARD) return 1;
  return NUMBERING_STEPS.find((step) => gutter / step <= size * GUTTER_SHARE) ?? WIDEST_STEP;
}

function print(sections: Section[], step: number): string {
  const printRow = ({ number, text }: NumberedLine, index: number): string =>
    index === 0 || number % step === 0 ? number + text : text;
  return sections
    .flatMap(({ header, stretches }) => [
      header,
      ...stretches.flatMap(({ heading, rows }) => [`@@ ${heading}`.trimEnd(), ...rows.map(printRow)]),
    ])
    .join('\n');
}
