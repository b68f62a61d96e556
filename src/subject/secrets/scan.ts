import { digest } from '../../common/hash.ts';
import { findPrivateKeys } from './keys.ts';
import { findKnown, remember, rememberEnvironment } from './known.ts';
import { findAssigned, findInAddresses } from './passwords.ts';
import type { Sighting, Span } from './sighting.ts';
import { findTokens } from './tokens.ts';

export const MASK = '[MASKED]';

/** A value that is almost surely a real credential. Doubtful ones are masked, but not listed. */
export interface Secret {
  line: number;
  /** Later than `line` for a private key. */
  endLine: number;
  kind: string;
  digest: string;
}

export { isSecretFile } from '../../common/secret-files.ts';

/** What stands in for a value. */
type MaskOf = (span: Span) => string;

/** Masks the secret values in plain text, which keeps its lines, and lists the sure ones. */
export async function scanSecrets(
  text: string,
  path: string,
  maskOf?: MaskOf,
): Promise<{ masked: string; secrets: Secret[] }> {
  const sightings = [
    ...findPrivateKeys(text),
    ...(await findTokens(text)),
    ...findInAddresses(text, path),
    ...findAssigned(text, path),
  ];
  const spans = sightings.flatMap((sighting) => sighting.spans);
  for (const { start, end } of spans) remember(text.slice(start, end));
  rememberEnvironment();
  return { masked: cover(text, [...spans, ...findKnown(text)], maskOf), secrets: listSure(text, sightings) };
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
export async function findSureSecrets(text: string): Promise<Span[]> {
  const sightings = [...findPrivateKeys(text), ...(await findTokens(text))];
  return sightings.flatMap(({ spans }) => spans);
}

/** Masks only the values that this process has already met. */
export function maskKnown(text: string): string {
  return cover(text, findKnown(text));
}

/** Masks these spans. Those that overlap become one. */
export function cover(text: string, spans: Span[], maskOf: MaskOf = () => MASK): string {
  const merged: Span[] = [];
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

function listSure(text: string, sightings: Sighting[]): Secret[] {
  const sure = sightings
    .filter((sighting) => sighting.sure)
    .map(({ kind, spans }) => ({ kind, spans, start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 }))
    .sort((a, b) => a.start - b.start);
  const lineAt = lineCounter(text);
  const secrets: Secret[] = [];
  let done = 0;
  for (const { kind, spans, start, end } of sure) {
    // Two rules may see one value; the more particular one comes first.
    if (start < done) continue;
    done = end;
    const value = spans.map((span) => text.slice(span.start, span.end)).join('');
    secrets.push({ line: lineAt(start), endLine: lineAt(end), kind, digest: digest(['secret', value]) });
  }
  return secrets;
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
