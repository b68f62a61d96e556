import { type Severity } from '../../common/severity.ts';
import type { RunState } from '../../engine/state.ts';
import {
  counts,
  type Evidence,
  type Finding,
  inRealFile,
  type Response,
  type Source,
  supporters,
  type Triage,
  withDuplicates,
} from '../../findings/finding.ts';
import { byWeight } from '../../findings/identity.ts';
import { BLANK_REASON, renderWaiver } from '../../findings/waivers/file.ts';
import { waiverFor } from '../../findings/waivers/waivers.ts';
import type { FloorHit } from '../../subject/subject.ts';
import type { ProofResult } from './proof.ts';
import { proofResult } from './proof.ts';

export type EvidenceResult = Omit<Evidence, 'endLine'> & { end_line: number | null };

export type ResponseResult = Omit<Response, 'byChairman' | 'evidence' | 'sameAs'> & {
  same_as?: string;
  by_chairman: boolean;
  evidence: EvidenceResult | null;
};

export interface FindingResult
  extends Pick<Finding, 'id' | 'fingerprint' | 'status' | 'severity' | 'title' | 'detail' | 'dimension' | 'fix'> {
  path: string | null;
  line: number | null;
  end_line: number | null;
  rubric_id: string | null;
  counts: boolean;
  /** The finding that is the same defect, and counts for both. */
  duplicate_of: string | null;
  /** It is among those that fail the run. On the rail, a veto does so even on a finding that does not count. */
  blocking: boolean;
  history: Finding['history'];
  /** Who raised it, for the user's own finding. */
  raised_by?: string;
  /** The seats that raised it without seeing each other. */
  support: string[];
  sources: (Pick<Source, 'seat' | 'index' | 'round' | 'shard' | 'title' | 'detail' | 'severity' | 'fix' | 'carried'> & {
    citation: Evidence['state'];
  })[];
  evidence: EvidenceResult;
  responses: ResponseResult[];
  proof: ProofResult | null;
  floor: FloorHit | null;
  triage: Triage;
  /** In CI, for a blocking finding: the entries of the waivers file that dismiss it and its duplicates. */
  waiver: string | null;
}

const BLANKS = { reason: BLANK_REASON, by: 'YOUR NAME' };

/** Those that count first, then the worst. */
export function findingResults(state: RunState): FindingResult[] {
  const severities = blockingSeverities(state);
  const blocks = (finding: Finding): boolean =>
    state.decision?.blocking?.includes(finding.id) ?? (counts(finding) && severities.includes(finding.severity));
  return state.findings
    .toSorted((a, b) => Number(counts(b)) - Number(counts(a)) || byWeight(a, b))
    .map((finding) => findingResult(finding, state, blocks(finding)));
}

function blockingSeverities({ kind, decision, findings, rules }: RunState): Severity[] {
  if (decision?.outcome !== 'fail') return [];
  if (kind !== 'council') return ['critical', 'high'];
  const limits = { critical: rules.gate.critical_max, high: rules.gate.high_max };
  return (['critical', 'high'] as const).filter(
    (severity) =>
      findings.filter((finding) => counts(finding) && finding.severity === severity).length > limits[severity],
  );
}

function findingResult(finding: Finding, state: RunState, blocking: boolean): FindingResult {
  const { id, fingerprint, status, severity, title, detail, dimension, fix, history, floor, triage } = finding;
  const evidence = inRealFile(finding.evidence);
  return {
    id,
    fingerprint,
    status,
    severity,
    title,
    path: evidence.path,
    line: evidence.line,
    end_line: evidence.endLine,
    detail,
    dimension,
    fix,
    rubric_id: finding.rubricId,
    counts: counts(finding),
    duplicate_of: finding.duplicateOf ?? null,
    blocking,
    history,
    ...(finding.raisedBy && { raised_by: finding.raisedBy }),
    support: supporters(finding),
    sources: finding.sources.map(({ seat, index, round, shard, title, detail, severity, fix, carried, evidence }) => ({
      seat,
      index,
      round,
      shard,
      title,
      detail,
      severity,
      fix,
      ...(carried && { carried }),
      citation: evidence.state,
    })),
    evidence: evidenceResult(evidence),
    responses: finding.responses.map(({ byChairman, evidence, sameAs, ...response }) => ({
      ...response,
      by_chairman: byChairman,
      ...(sameAs && { same_as: sameAs }),
      evidence: evidence && evidenceResult(inRealFile(evidence)),
    })),
    proof: proofResult(finding),
    floor,
    triage,
    waiver:
      blocking && state.rules.ci
        ? withDuplicates([finding], state.findings)
            .map((one) => renderWaiver(waiverFor(one, state.subject, { ...BLANKS, at: state.startedAt })))
            .join('')
        : null,
  };
}

function evidenceResult({ endLine, ...evidence }: Evidence): EvidenceResult {
  return { ...evidence, end_line: endLine };
}
