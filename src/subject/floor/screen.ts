import { matchPaths } from '../../common/globs.ts';
import { shortCommit } from '../../common/hash.ts';
import type { Config } from '../../config/config.ts';
import { lineInFile } from '../notebook.ts';
import { MASK, maskKnown, type Secret, scanSecrets } from '../secrets/scan.ts';
import type { FloorHit, Hunk, Subject, SubjectFile, UnscreenedSubject } from '../subject.ts';
import { findConflictMarkers } from './conflicts.ts';
import { addedLines, quoteAround } from './lines.ts';

const REMEDY =
  'Revoke it, and read it from the environment or a secret store. If it is made up, list the path under `secrets.allow`.';
const HISTORY_REMEDY =
  'It is gone from the files, but stays in the history. Revoke it, and take it out of the commits with `git rebase -i`, or waive this once it is revoked.';
const SAMPLE_REMEDY = 'Make sure that it opens nothing real. Listing the path under `secrets.allow` ends this finding.';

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
  const isAllowed = secrets.length > 0 && matchPaths(config.secrets.allow, { matchCase: true })(raw.path);
  return { file, hits: [...(isAllowed ? [] : secrets), ...findConflictMarkers(file)] };
}

/** The hits in a notebook's source, at their lines of the real file, and those that only its outputs or metadata hold. */
export async function screenNotebook(
  file: SubjectFile,
  jsonHunks: Hunk[],
  inSource: FloorHit[],
  config: Pick<Config, 'secrets'>,
): Promise<FloorHit[]> {
  const known = new Set(inSource.map((hit) => hit.digest));
  const { hits } = await screenFile({ ...file, hunks: jsonHunks }, config);
  return [
    ...inSource.map((hit) => ({ ...hit, line: hit.line && lineInFile(file, hit.line) })),
    ...hits.filter((hit) => !known.has(hit.digest)),
  ];
}

/** The live secrets that a branch's commits hold and its change no longer shows, and the files that it does not list. */
export async function screenHistory(
  history: NonNullable<UnscreenedSubject['history']>,
  change: Pick<Subject, 'files' | 'hits'>,
  config: Pick<Config, 'secrets'>,
): Promise<Pick<Subject, 'files' | 'hits'>> {
  const isLive = ({ check, severity }: FloorHit): boolean => check === 'secret' && severity !== 'low';
  const seen = new Set(change.hits.filter(isLive).map((hit) => hit.digest));
  const listed = new Set(change.files.map(({ path }) => path));
  const found: Pick<Subject, 'files' | 'hits'> = { files: [], hits: [] };
  for (const { commit, file } of history) {
    for (const hit of (await screenFile(file, config)).hits.filter(isLive)) {
      if (seen.has(hit.digest)) continue;
      seen.add(hit.digest);
      const title = hit.title.replace('the change', `commit ${shortCommit(commit)}`);
      found.hits.push({ ...hit, title, detail: HISTORY_REMEDY, line: null, quote: null });
      // Where the commits cancel out, there is still a change to fail.
      if (!listed.has(file.path)) found.files.push({ ...file, hunks: [] });
      listed.add(file.path);
    }
  }
  return found;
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
  return secrets.flatMap(({ line: first, endLine, kind, isSample, digest }): FloorHit[] => {
    let line = first;
    while (line < endLine && !added.has(line)) line += 1;
    const text = added.get(line);
    if (text === undefined) return [];
    return [
      {
        check: 'secret',
        severity: isSample ? 'low' : 'critical',
        title: `Secret in ${isSample ? 'test or development data' : 'the change'}: ${kind}`,
        detail: isSample ? SAMPLE_REMEDY : REMEDY,
        dimension: 'security',
        path,
        line,
        quote: quoteAround(text, text.indexOf(MASK)),
        digest,
      },
    ];
  });
}
