import { type Severity, worstOf } from '../common/severity.ts';
import { isNotebook } from '../subject/notebook.ts';
import type { FloorHit } from '../subject/subject.ts';
import type { FindingProof, ProofObjection, ProofScript } from './proof.ts';

/** A place in the subject, as a model gave it. */
export interface Citation {
  path: string | null;
  line: number | null;
  end_line?: number | null;
  quote: string | null;
}

/** A finding as a seat wrote it. */
export interface Claim extends Citation {
  title: string;
  detail: string;
  dimension: string;
  severity: Severity;
  fix: string | null;
  rubric_id: string | null;
  proof?: ProofScript | null;
}

export type Stance = 'agree' | 'dispute' | 'withdraw' | 'unsure';

/** A response to a finding as a seat wrote it. */
export interface Reply extends Citation {
  finding: string;
  reason: string;
  stance: Stance;
  severity: Severity | null;
  proof?: ProofScript | null;
  /** What the seat's own finding should have said. */
  new_title?: string | null;
  new_detail?: string | null;
  new_fix?: string | null;
  /** Another finding that is the same defect. */
  same_as?: string | null;
  because?: ProofObjection | null;
}

/** Tells a line from the same text elsewhere in its file. */
export interface Site {
  /** A hash of the declarations around it, or `top`. */
  scope: string;
  /** A hash of the lines before and after it. */
  around: string;
  /** How near the same text stands again. */
  copies: 'none' | 'file' | 'scope';
}

export interface ExcerptLine {
  /** The old number for a removed line, otherwise the new one. */
  number: number;
  mark: ' ' | '+' | '-';
  text: string;
  cited: boolean;
  /** Of a cited line. */
  site?: Site;
  /** In a notebook, `number` counts the lines of its source. These say where the line really stands. */
  cell?: number;
  fileLine?: number;
}

/** A citation after code has checked it. */
export interface Evidence {
  /** `outside` holds, but only beyond the change's hunks. `uncited` is for a subject with nothing to cite. */
  state: 'holds' | 'outside' | 'failed' | 'uncited';
  /** Where the quote really stands; for a failed citation, what the seat said. */
  path: string | null;
  line: number | null;
  endLine: number | null;
  /** `old` when the quote is a removed line. */
  side: 'new' | 'old';
  quote: string | null;
  /** Why it failed, in words fit for the seat and the user. */
  problem: string | null;
  /** The cited lines with a few around them, so that a stored run shows its code without the workspace. */
  excerpt: ExcerptLine[];
}

/** One seat's raising of a finding. */
export interface Source {
  /** The participant's id. */
  seat: string;
  /** The place among the findings of that answer. */
  index: number;
  /** 0 for a blind opinion, which alone gives independent support. */
  round: number;
  shard: number;
  title: string;
  detail: string;
  dimension: string;
  severity: Severity;
  fix: string | null;
  rubricId: string | null;
  evidence: Evidence;
  /** Set when an earlier review raised it. With `changed` its code has gone, and the evidence is as it was then. */
  carried?: 'intact' | 'changed';
  /** What it cited before an edit that left the lines recognisable, until a seat has ruled on that edit. */
  beforeEdit?: Evidence;
}

export interface Response {
  seat: string;
  byChairman: boolean;
  round: number;
  stance: Stance;
  reason: string;
  severity: Severity | null;
  /** Null when the response cited nothing. */
  evidence: Evidence | null;
  because?: ProofObjection;
  /** The id of a finding that the seat takes for the same defect. */
  sameAs?: string;
  /** Set when it was given in an earlier review. */
  carried?: true;
}

export type Status =
  'standing' | 'disputed' | 'duplicate' | 'refuted' | 'withdrawn' | 'pre_existing' | 'unverified' | 'waived' | 'fixed';

/** A written rebuttal, as it stood when it was named. */
export interface Adr {
  path: string;
  sha256: string;
}

/** A suggested fix as it went into the working file. */
export interface AppliedFix {
  path: string;
  /** Where `removed` begins in the reviewed file. */
  line: number;
  removed: string[];
  added: string[];
}

/** The user's word on a finding. */
export interface Triage {
  accepted: boolean;
  /** For the builder, with an accepted finding. */
  note?: string;
  /** The status in which it did not count when the user accepted it. It counts on their word. */
  overrules?: Status;
  /** The user has taken back a finding of their own. */
  withdrawn?: boolean;
  /** It counts all the same, until a review or a proof finds it fixed. */
  applied?: AppliedFix;
  severity: { to: Severity; reason: string } | null;
  /** A `pending` waiver came with the reviewed change: it is listed, and does not count. */
  waiver: { id: string; reason: string; by: string; pending: boolean; adr?: Adr } | null;
}

/** The one finding type. The fields from `title` to `status` follow from sources, responses, proof and triage. */
export interface Finding {
  /** F1, F2, …: kept for the whole run. */
  id: string;
  /** Stable across runs, rewording and moved lines. */
  fingerprint: string;
  title: string;
  detail: string;
  dimension: string;
  severity: Severity;
  fix: string | null;
  rubricId: string | null;
  evidence: Evidence;
  status: Status;
  /** The finding that counts for this one too. */
  duplicateOf?: string;
  /** Set for a floor check's finding, which has no sources and which no seat can refute. */
  floor: FloorHit | null;
  /** Who raised it, for the user's own finding. Its one source is no seat. */
  raisedBy?: string;
  sources: Source[];
  responses: Response[];
  proof?: FindingProof;
  triage: Triage;
  /** Against the previous review of the branch; null when there was none. */
  history: 'new' | 'open' | 'fixed' | null;
}

/** Whether the finding weighs on the scores and the gate. */
export function counts(finding: Finding): boolean {
  return finding.status === 'standing' || finding.status === 'disputed';
}

/** It counts, or another finding counts for it. */
export function stands(finding: Finding): boolean {
  return counts(finding) || finding.status === 'duplicate';
}

/** The user raised it, or accepted it against the council. Only a fix or the user takes it away. */
export function isOnUsersWord({ raisedBy, triage }: Pick<Finding, 'raisedBy' | 'triage'>): boolean {
  return raisedBy !== undefined || triage.overrules !== undefined;
}

export function isAccepted({ triage, status }: Pick<Finding, 'triage' | 'status'>): boolean {
  return triage.accepted && status !== 'waived' && status !== 'fixed';
}

/** The chosen findings, each followed by those that are folded into it. */
export function withDuplicates(chosen: readonly Finding[], findings: readonly Finding[]): Finding[] {
  return [...new Set(chosen.flatMap((one) => [one, ...findings.filter(({ duplicateOf }) => duplicateOf === one.id)]))];
}

/** The seats or the user have taken it away, without a fix. */
export function isSetAside(status: Status): boolean {
  return status === 'refuted' || status === 'withdrawn' || status === 'waived';
}

/** What a coding agent is given: the accepted findings and the user's own, or else all that count. None whose fix is applied. */
export function toFix(findings: readonly Finding[]): Finding[] {
  const isChosen = (finding: Finding): boolean => isAccepted(finding) || (!!finding.raisedBy && counts(finding));
  const chosen = findings.filter(findings.some(isAccepted) ? isChosen : counts).filter(({ triage }) => !triage.applied);
  return withDuplicates(chosen, findings);
}

/** What council's own builder is given. A secret is left to the user, who alone can revoke it and may have no other copy. */
export function toBuild(findings: readonly Finding[], named: readonly string[] = []): string[] {
  const listed = findings.filter(({ id }) => named.includes(id));
  const chosen = named.length > 0 ? withDuplicates(listed, findings) : toFix(findings);
  return chosen.filter(({ floor }) => floor?.check !== 'secret').map(({ id }) => id);
}

export function unapplied({ applied: _applied, ...triage }: Triage): Triage {
  return triage;
}

/** The seats that raised the finding without seeing each other. */
export function supporters(finding: Finding): string[] {
  if (finding.raisedBy) return [];
  return [...new Set(finding.sources.filter((source) => source.round === 0).map((source) => source.seat))];
}

/** `src/a.ts:12`, or an empty string for a finding with no place. */
export function locationOf(place: Pick<Evidence, 'path' | 'line'> & { excerpt?: ExcerptLine[] }): string {
  const line = place.excerpt?.find(({ cited, number }) => cited && number === place.line)?.fileLine ?? place.line;
  return place.path === null ? '' : `${place.path}${line === null ? '' : `:${line}`}`;
}

/** The evidence by the lines of the real file, for all who open that. They differ only in a notebook. */
export function inRealFile(evidence: Evidence): Evidence {
  if (!evidence.excerpt.some(({ fileLine }) => fileLine)) return evidence;
  const excerpt = evidence.excerpt.map(({ fileLine, ...line }) => ({ ...line, number: fileLine ?? line.number }));
  const cited = excerpt.filter(({ cited, mark }) => cited && (mark === '-') === (evidence.side === 'old'));
  const numbers = cited.map(({ number }) => number).sort((a, b) => a - b);
  return { ...evidence, line: numbers[0] ?? null, endLine: numbers.at(-1) ?? null, excerpt };
}

/** Whether the quote was found, within the change or beyond it. */
export function isVerified(evidence: Evidence | null): boolean {
  return evidence?.state === 'holds' || evidence?.state === 'outside';
}

export function failedEvidence({ path, line, end_line, quote }: Citation, problem: string): Evidence {
  // A line of a notebook's source that cannot be found has no place in the real file.
  const lines = path && isNotebook(path) ? { line: null, endLine: null } : { line, endLine: end_line ?? line };
  return { state: 'failed', path, ...lines, side: 'new', quote, problem, excerpt: [] };
}

/** The sources that speak for the finding: those whose code has changed do so only while there is no other. */
export function currentSources<T extends Pick<Source, 'carried'>>({ sources }: { sources: T[] }): T[] {
  const current = sources.filter(({ carried }) => carried !== 'changed');
  return current.length > 0 ? current : sources;
}

/** The sources whose words are not the finding's own. */
export function otherWordings<T extends Pick<Source, 'title' | 'detail' | 'severity' | 'fix' | 'carried'>>(
  finding: Pick<Finding, 'title' | 'detail' | 'severity' | 'fix'> & { sources: T[] },
): T[] {
  const isSame = ({ title, detail, fix }: T): boolean =>
    title === finding.title && detail === finding.detail && (fix === null || fix === finding.fix);
  return finding.sources.filter((source) => source.carried !== 'changed' && !isSame(source));
}

/** The worst that is said of a finding, proven or not, unless the user has rated it. */
export function claimedSeverity({ severity, sources, triage }: Finding): Severity {
  return (
    triage.severity?.to ?? worstOf([severity, ...currentSources({ sources }).map((one) => one.severity)]) ?? severity
  );
}

/** Whether an earlier review raised it, its code has changed since, and nobody has raised it again. */
export function isOutdated({ sources }: Pick<Finding, 'sources'>): boolean {
  return sources.length > 0 && sources.every(({ carried }) => carried === 'changed');
}

/** What it cited before its lines were edited, while no seat has said that the problem outlived the edit. */
export function citedBeforeEdit({ sources, responses }: Finding): Evidence | null {
  const isUpheld =
    sources.some(({ carried, evidence }) => !carried && isVerified(evidence)) ||
    responses.some(({ carried, stance }) => !carried && stance === 'agree');
  return (!isUpheld && sources.find(({ beforeEdit }) => beforeEdit)?.beforeEdit) || null;
}
