import { isDeepStrictEqual } from 'node:util';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Severity } from '../../common/severity.ts';
import { worstOf } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { tryGit } from '../../git/run.ts';
import { MASK } from '../../subject/secrets/scan.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';
import type { Subject } from '../../subject/subject.ts';
import { citedLines, lineDigest } from '../code.ts';
import { spellSite } from '../evidence/site.ts';
import type { Adr, Finding } from '../finding.ts';
import { describeIssue } from '../issue.ts';
import { settle } from '../status.ts';
import { parseWaivers, readWaiverFile, type Waiver } from './file.ts';
import { createMatcher } from './match.ts';

export type { Waiver };

/** As much of a finding as a waiver needs, all of which a JSON result holds. */
export type Waivable = Pick<Finding, 'title' | 'detail' | 'dimension' | 'severity' | 'evidence' | 'floor'> & {
  sources?: { severity: Severity }[];
};

export interface WaiverSource {
  folders: Folders;
  subject: Subject;
  /** A gate counts only the waivers of the base revision. */
  gate: boolean;
  acceptNew: boolean;
  /** The commit that a gate's rules came from, for a subject that has no base of its own. */
  revision?: string | null;
}

// A string in the code, or a word that mixes letters and digits: either may be a secret that no scanner knows.
const LITERAL = /(?<=["'`])[^"'`\s]{6,}(?=["'`])|(?<![\w+/!@#$%-])(?=[\w+/!@#$%-]*\d)[\w+/!@#$%-]{7,}/g;

export async function loadWaivers({ folders, subject, gate, acceptNew, revision }: WaiverSource): Promise<Waiver[]> {
  const root = folders.repository?.root ?? folders.cwd;
  const committed = async (commit: string | null): Promise<Waiver[]> =>
    parseWaivers((commit && (await tryGit(root, ['cat-file', 'blob', `${commit}:${WAIVER_FILE}`]))) ?? '');
  const waivers = parseWaivers(readWaiverFile(root));
  if (!gate) return waivers;

  if (subject.snapshot?.isCheckout === false) waivers.push(...(await committed(subject.snapshot.head)));
  if (acceptNew) return waivers;
  // A broken file in the base vouches for nothing, and must not block the change that mends it.
  const vouched = await committed(baseOf(subject, revision)).catch((): Waiver[] => []);
  const known = new Set(vouched.map((waiver) => digest(waiver)));
  return waivers.map((waiver) => ({ ...waiver, pending: !known.has(digest(waiver)) }));
}

/** Gives each finding the waiver that covers it, and lifts any other. An unchanged finding is the same object. */
export function applyWaivers(findings: readonly Finding[], waivers: readonly Waiver[], subject: Subject): Finding[] {
  const covering = createMatcher(waivers, subject);
  return findings.map((finding) => {
    // A seat's finding that was dismissed does not take the user's own on those lines with it.
    const matches = covering(finding).filter(({ dimension }) => !finding.raisedBy || dimension === finding.dimension);
    const counting = matches.filter(({ pending }) => !pending);
    const match = counting.find(({ adr }) => adr) ?? counting[0] ?? matches[0];
    const waiver = match
      ? {
          id: match.id,
          reason: match.reason,
          by: match.by,
          pending: match.pending ?? false,
          ...(match.adr && { adr: match.adr }),
        }
      : null;
    if (isDeepStrictEqual(waiver, finding.triage.waiver)) return finding;
    return settle({ ...finding, triage: { ...finding.triage, waiver } });
  });
}

/** The waiver that dismisses a finding. `at` is a time in milliseconds, or its text. */
export function waiverFor(
  finding: Waivable,
  subject: Pick<Subject, 'id'>,
  { reason, by, at, adr }: { reason: string; by: string; at: number | string; adr?: Adr },
): Waiver {
  if (!oneLine(reason)) throw new CouncilError('A dismissal needs a reason.', 'Say why, with --reason "…".');
  const { path, excerpt } = finding.evidence;
  const literals = excerpt.flatMap(({ text }) => text.match(LITERAL) ?? []).sort((a, b) => b.length - a.length);
  const scrub = (text: string): string => oneLine(literals.reduce((rest, word) => rest.replaceAll(word, MASK), text));
  const anchor = anchorOf(finding, subject);
  return {
    id: `w-${digest([path, anchor, finding.floor ? null : finding.title]).slice(0, 10)}`,
    title: scrub(finding.title),
    ...(path === null ? {} : { path }),
    reason: scrub(reason),
    by,
    at: typeof at === 'number' ? new Date(at).toISOString() : at,
    dimension: finding.dimension,
    // The user has dismissed all that the seats said, also where a ruling had lowered it.
    severity: worstOf([finding, ...(finding.sources ?? [])].map(({ severity }) => severity)),
    ...anchor,
    ...(adr && { adr }),
  };
}

function anchorOf(
  finding: Waivable,
  { id }: Pick<Subject, 'id'>,
): Pick<Waiver, 'check' | 'code' | 'place' | 'issue' | 'subject'> {
  const { floor, evidence } = finding;
  if (floor) return { check: `${floor.check} ${floor.digest}`, ...(floor.check === 'command' ? { subject: id } : {}) };
  const lines = citedLines(evidence);
  const code = lines.map(lineDigest).join(' ');
  const place = lines.flatMap(({ site }) => (site ? spellSite(site) : [])).join(' ');
  return { ...(code ? { code } : { subject: id }), ...(place && { place }), issue: describeIssue(finding) };
}

/** A patch or a document has no base of its own, so the last commit stands in, unless the patch brings waivers. */
function baseOf({ kind, snapshot, files }: Subject, revision: string | null = 'HEAD'): string | null {
  if (kind === 'change') return snapshot?.base ?? null;
  return files.some(({ path }) => path === WAIVER_FILE) ? null : revision;
}
