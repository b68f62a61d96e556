import { digest } from '../../common/hash.ts';
import { findPrivateKeys } from './keys.ts';
import { findAssigned, findInAddresses } from './passwords.ts';
import { knownSecrets } from './scope.ts';
import { findFileValues } from './secret-file-values.ts';
import { leadOf, type SecretSighting, type TextRange, textOf } from './sighting.ts';
import { findTokens } from './tokens.ts';
import { looksRandom } from './values.ts';

export const MASK = '[MASKED]';

/** A value that is almost surely a real credential. Doubtful ones are masked, but not listed. */
export interface Secret {
  line: number;
  /** Later than `line` for a private key. */
  endLine: number;
  kind: string;
  /** Made for tests, examples or development. */
  isSample: boolean;
  digest: string;
}

/** What stands in for a value. */
type MaskOf = (span: TextRange) => string;

/** Masks the secret values in plain text, which keeps its lines, and lists the sure ones. */
export async function scanSecrets(
  text: string,
  path: string,
  maskOf?: MaskOf,
): Promise<{ masked: string; secrets: Secret[] }> {
  const sightings = [
    ...findPrivateKeys(text, path),
    ...(await findTokens(text, path)),
    ...findInAddresses(text, path),
    ...findFileValues(text, path),
    ...findAssigned(text, path),
  ];
  const spans = sightings.flatMap((sighting) => sighting.spans);
  const repeatable = sightings.filter(({ grade }) => grade !== 'setting').flatMap((sighting) => sighting.spans);
  const known = knownSecrets();
  for (const { start, end } of repeatable) known.add(text.slice(start, end));
  known.addEnvironment();
  return { masked: cover(text, [...spans, ...known.find(text)], maskOf), secrets: listSure(text, sightings) };
}

/** For text that is no file, such as a model's answer or a command's output. JSON stays valid. */
export async function maskSecrets(text: string): Promise<string> {
  return (await scanSecrets(text, '')).masked;
}

/** A file's text as a seat may see it. It keeps its lines. */
export async function maskFile(text: string, path: string): Promise<string> {
  return (await scanSecrets(text, path)).masked;
}

/** Finds only what its format gives away: tokens and private keys. The result depends on the text alone. */
export async function findSureSecrets(text: string): Promise<TextRange[]> {
  const sightings = [...findPrivateKeys(text, ''), ...(await findTokens(text, ''))];
  return sightings.flatMap(({ spans }) => spans);
}

/** Masks only the values that the work in hand has already met. */
export function maskKnown(text: string): string {
  return cover(text, knownSecrets().find(text));
}

/** Masks these spans. Those that overlap become one. */
export function cover(text: string, spans: TextRange[], maskOf: MaskOf = () => MASK): string {
  const merged: TextRange[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  let masked = '';
  let done = 0;
  for (const span of merged) {
    masked += text.slice(done, span.start) + maskOf(span);
    done = span.end;
  }
  return masked + text.slice(done);
}

/** Where two rules see one value, the more particular one decides: the one that comes first in `sightings`. */
function listSure(text: string, sightings: SecretSighting[]): Secret[] {
  const deciding = sightings.filter(({ grade }) => grade !== 'doubtful' && grade !== 'setting');
  const taken = new Uint8Array(deciding.length > 0 ? text.length : 0);
  const sure = deciding.flatMap((sighting) => {
    const [start, end] = [sighting.spans[0]?.start ?? 0, sighting.spans.at(-1)?.end ?? 0];
    if (taken.subarray(start, end).includes(1)) return [];
    taken.fill(1, start, end);
    return sighting.grade === 'public' ? [] : [{ ...sighting, start, end }];
  });
  const lineAt = lineCounter(text);
  return sure
    .sort((a, b) => a.start - b.start)
    .map(({ kind, grade, spans, start, end }) => ({
      line: lineAt(start),
      endLine: lineAt(end),
      kind,
      isSample: grade === 'sample',
      digest: identify(textOf(text, spans), leadOf(text, start)),
    }));
}

/** A chosen password could be guessed from its digest, so that goes by its name and too little of the value to confirm a guess. */
function identify(value: string, lead: string): string {
  const whole = digest(['secret', value]);
  return looksRandom(value) || value.length >= 32 ? whole : digest([/\w+(?=\W*$)/.exec(lead)?.[0], whole.slice(0, 2)]);
}

/** Gives the line of each offset, for offsets in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let feed = text.indexOf('\n');
  return (offset) => {
    for (; feed !== -1 && feed < offset; feed = text.indexOf('\n', feed + 1)) line += 1;
    return line;
  };
}
