import { isAtLeast } from '../common/severity.ts';
import { mayFold } from './duplicates.ts';
import type { Checker } from './evidence/checker.ts';
import {
  type Finding,
  failedEvidence,
  isOutdated,
  isVerified,
  type Reply,
  type Response,
  type Source,
  stands,
} from './finding.ts';
import { withFingerprints } from './identity.ts';
import type { ProofLookup } from './proof.ts';
import { withProof } from './proof-rules.ts';
import { mayTakeBack, settle, strengthOf } from './status.ts';

/** The responses of one answer. */
export interface Replied {
  seat: string;
  byChairman: boolean;
  round: number;
  replies: readonly Reply[];
}

/** Checks the replies and applies them. Gives the whole list; a reply to no known finding changes nothing. */
export function addReplies(
  findings: readonly Finding[],
  { replies, ...speaker }: Replied,
  checker: Checker,
  lookUp: ProofLookup = () => undefined,
): Finding[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  for (const written of replies) {
    const finding = byId.get(findingIdOf(written));
    if (!finding) continue;
    const sameAs = twinOf(finding, written, replies, byId);
    const reply: Reply = sameAs ? { ...written, stance: 'agree' } : written;
    const { stance, reason, severity, because } = reply;
    const evidence =
      reply.quote?.trim() || reply.path ? checker.check({ ...reply, path: reply.path || finding.evidence.path }) : null;
    const { seat, byChairman, round } = speaker;
    const response = {
      seat,
      byChairman,
      round,
      stance,
      reason,
      severity,
      evidence,
      ...(because && { because }),
      ...(sameAs && { sameAs }),
    };
    const amended = finding.floor
      ? finding
      : withProof(withCorrections(finding, speaker, reply), reply.proof, speaker, lookUp);
    byId.set(finding.id, respond(amended, response));
  }
  return withFingerprints([...byId.values()]);
}

/** The finding that a reply is to, however loosely it names it. */
export function findingIdOf({ finding }: Pick<Reply, 'finding'>): string {
  return `F${/^\W*F?(\d+)\b/i.exec(finding)?.[1]}`;
}

/** The finding that a reply calls the same defect. To reject one only as the double of another that stands is to uphold the defect. */
function twinOf(finding: Finding, reply: Reply, all: readonly Reply[], byId: Map<string, Finding>): string | null {
  const twin = byId.get(findingIdOf({ finding: reply.same_as ?? '' }));
  if (!twin || twin === finding || reply.stance === 'unsure' || !mayFold(finding) || !mayFold(twin)) return null;
  const rejects = ({ stance }: Reply): boolean => stance === 'dispute' || stance === 'withdraw';
  const isLetStand = stands(twin) && !all.some((other) => findingIdOf(other) === twin.id && rejects(other));
  return !rejects(reply) || (isLetStand && finding.status !== 'unverified') ? twin.id : null;
}

/** A seat's changes to the words, fix and severity that it gave the finding. */
function withCorrections(finding: Finding, { seat, byChairman }: Omit<Replied, 'replies'>, reply: Reply): Finding {
  const severity = byChairman || reply.stance !== 'agree' ? null : reply.severity;
  const mayRate = (source: Source): boolean =>
    severity !== null && !source.carried && (isAtLeast(severity, source.severity) || mayTakeBack(finding));
  const correct = (source: Source): Source => ({
    ...source,
    title: reply.new_title ?? source.title,
    detail: reply.new_detail ?? source.detail,
    fix: reply.new_fix ?? source.fix,
    severity: (mayRate(source) && severity) || source.severity,
  });
  return { ...finding, sources: finding.sources.map((source) => (source.seat === seat ? correct(source) : source)) };
}

function respond(finding: Finding, response: Response): Finding {
  const sources = finding.sources.map((source) =>
    isOutdated(finding) ? raisedAgain(source, response, finding) : corrected(source, response, finding),
  );
  const next = settle({ ...finding, sources, responses: [...finding.responses, response] });
  // A fingerprint follows the code, which a first good citation has only now named.
  const placed = strengthOf(next.evidence) > strengthOf(finding.evidence) && !sources.some(({ carried }) => carried);
  return placed ? { ...next, fingerprint: '' } : next;
}

function corrected(source: Source, response: Response, finding: Finding): Source {
  const { evidence } = response;
  if (!evidence || strengthOf(evidence) <= strengthOf(source.evidence)) return source;
  return mayCorrect(source, response, finding) ? { ...source, evidence } : source;
}

function mayCorrect(source: Source, { seat, byChairman, stance, severity }: Response, finding: Finding): boolean {
  if (finding.raisedBy) return false;
  if (!byChairman) return seat === source.seat && (stance === 'agree' || stance === 'unsure');
  // Agreeing with a finding that already holds does not prove another source's graver claim, unless it says so.
  const endorsed = finding.evidence.state !== 'holds' || isAtLeast(severity ?? finding.severity, source.severity);
  return stance === 'agree' && endorsed;
}

/** A seat that says the issue outlived the change of its code keeps it open: unverified, until someone cites it. */
function raisedAgain(source: Source, { stance, evidence }: Response, finding: Finding): Source {
  if (stance !== 'agree' || (finding.status === 'fixed' && !isVerified(evidence))) return source;
  const cited = evidence ?? failedEvidence(source.evidence, 'the quoted code has changed');
  return { ...source, carried: 'intact', evidence: cited };
}
