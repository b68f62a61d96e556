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

/** Masks the secret values in plain text, which keeps its lines, and lists the sure ones. */
export async function scanSecrets(text: string, path: string): Promise<{ masked: string; secrets: Secret[] }> {
  const sightings = [
    ...findPrivateKeys(text),
    ...(await findTokens(text)),
    ...findInAddresses(text, path),
    ...findAssigned(text, path),
  ];
  const spans = sightings.flatMap((sighting) => sighting.spans);
  for (const { start, end } of spans) remember(text.slice(start, end));
  rememberEnvironment();
  return { masked: cover(text, [...spans, ...findKnown(text)]), secrets: listSure(text, sightings) };
}

/** For text that is no file, such as a model's answer or a command's output. JSON stays valid. */
export async function maskSecrets(text: string): Promise<string> {
  return (await scanSecrets(text, '')).masked;
}

/** A file's text as a seat may see it. It keeps its lines. */
export async function maskFile(text: string, path: string): Promise<string> {
  return (await scanSecrets(text, path)).masked;
}

/** Masks only what its format gives away: tokens and private keys. The result depends on the text alone. */
export async function maskSureSecrets(text: string): Promise<string> {
  const sightings = [...findPrivateKeys(text), ...(await findTokens(text))];
  return cover(
    text,
    sightings.flatMap(({ spans }) => spans),
  );
}

/** Masks only the values that this process has already met. */
export function maskKnown(text: string): string {
  return cover(text, findKnown(text));
}

function cover(text: string, spans: Span[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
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
