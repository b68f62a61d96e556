import picomatch from 'picomatch';
import type { Config } from '../../config/config.ts';
import { MASK, maskKnown, type Secret, scanSecrets } from '../secrets/scan.ts';
import type { FloorHit, Hunk, SubjectFile } from '../subject.ts';
import { findConflictMarkers } from './conflicts.ts';
import { addedLines, quoteAround } from './lines.ts';

/** Masks a file's raw hunks, and finds the secrets and conflict markers that it adds. */
export async function screenFile(
  raw: SubjectFile,
  config: Pick<Config, 'secrets'>,
): Promise<{ file: SubjectFile; hits: FloorHit[] }> {
  const hunks: Hunk[] = [];
  const hits: FloorHit[][] = [];
  for (const hunk of raw.hunks) {
    const { masked, secrets } = await maskHunk(hunk, raw.path);
    hunks.push(masked);
    hits.push(secretHits(masked, secrets, raw.path));
  }
  const file = { ...raw, hunks };
  const secrets = [
    ...new Map(
      hits
        .flat()
        .toReversed()
        .map((hit) => [hit.digest, hit]),
    ).values(),
  ].reverse();
  const isAllowed =
    secrets.length > 0 && picomatch.isMatch(raw.path, config.secrets.allow.flatMap(withContents), { dot: true });
  return { file, hits: [...(isAllowed ? [] : secrets), ...findConflictMarkers(file)] };
}

/** Once every file is screened: masks the values that only a later file showed to be secret. */
export function maskAgain(file: SubjectFile): SubjectFile {
  const hunks = file.hunks.map((hunk) => ({
    ...hunk,
    heading: maskKnown(hunk.heading),
    lines: hunk.lines.map((line) => line.charAt(0) + maskKnown(line.slice(1))),
  }));
  return { ...file, hunks };
}

/** Each side is scanned as the plain text that it is, since a diff's markers would break up a private key. */
async function maskHunk(hunk: Hunk, path: string): Promise<{ masked: Hunk; secrets: Secret[] }> {
  const scanWithout = (marker: string): ReturnType<typeof scanSecrets> => {
    const side = hunk.lines.filter((line) => !line.startsWith(marker)).map((line) => line.slice(1));
    // Git takes the heading from the code above the hunk, so it is scanned as line 0.
    return scanSecrets([hunk.heading, ...side].join('\n'), path);
  };
  const before = hunk.lines.some((line) => line.startsWith('-')) ? await scanWithout('+') : null;
  const after = await scanWithout('-');
  const oldLines = before?.masked.split('\n') ?? [];
  const newLines = after.masked.split('\n');
  let oldAt = 0;
  let newAt = 0;
  const lines = hunk.lines.map((line) => {
    const marker = line.charAt(0);
    if (marker !== '+') oldAt += 1;
    if (marker !== '-') newAt += 1;
    return marker + (marker === '-' ? oldLines[oldAt] : newLines[newAt]);
  });
  const offset = hunk.newStart - 2;
  const secrets = after.secrets.map((secret) => ({
    ...secret,
    line: secret.line + offset,
    endLine: secret.endLine + offset,
  }));
  return { masked: { ...hunk, heading: newLines[0] ?? '', lines }, secrets };
}

function secretHits(hunk: Hunk, secrets: Secret[], path: string): FloorHit[] {
  if (secrets.length === 0) return [];
  const added = new Map(addedLines(hunk).map(({ line, text }) => [line, text]));
  return secrets.flatMap(({ line: first, endLine, kind, digest }): FloorHit[] => {
    let line = first;
    while (line < endLine && !added.has(line)) line += 1;
    const text = added.get(line);
    if (text === undefined) return [];
    return [
      {
        check: 'secret',
        title: `Secret in the change: ${kind}`,
        detail:
          'Revoke it, and read it from the environment or a secret store. If it is made up, list the path under `secrets.allow`.',
        dimension: 'security',
        path,
        line,
        quote: quoteAround(text, text.indexOf(MASK)),
        digest,
      },
    ];
  });
}

/** A pattern that names a folder covers what is in it. */
function withContents(pattern: string): string[] {
  return [pattern, `${pattern.replace(/\/$/, '')}/**`];
}
