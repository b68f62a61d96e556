import { clusterSources } from './cluster.ts';
import type { Checker } from './evidence/checker.ts';
import type { Claim, Finding, Source } from './finding.ts';
import { appendDrafts, draftFinding } from './identity.ts';
import type { ProofLookup } from './proof.ts';
import { withProof } from './proof-rules.ts';
import { settle } from './status.ts';

/** The findings of one answer. */
export interface Raised {
  seat: string;
  round: number;
  shard: number;
  claims: readonly Claim[];
}

/** Checks the claims and merges them into the findings. Gives the whole list, with the new findings last. */
export function addClaims(
  findings: readonly Finding[],
  raised: readonly Raised[],
  checker: Checker,
  lookUp: ProofLookup = () => undefined,
): Finding[] {
  const fresh = raised.flatMap((answer) => sourcesOf(answer, checker));
  const scripts = raised.flatMap(({ claims }) => claims.map(({ proof }) => proof));
  const order = new Map(fresh.map((source, index) => [source, index]));
  const history = findings.some((finding) => finding.history !== null) ? 'new' : null;
  const kept: Finding[] = [];
  const drafts: Finding[] = [];
  for (const cluster of clusterSources(findings, fresh)) {
    const sources = cluster.sources.toSorted((a, b) => (order.get(a) ?? -1) - (order.get(b) ?? -1));
    const withProofs = (finding: Finding): Finding =>
      settle(
        sources.reduce((one, source) => withProof(one, scripts[order.get(source) ?? -1], source, lookUp), finding),
      );
    if (cluster.finding) kept.push(withProofs(joined(cluster.finding, sources)));
    else if (sources[0]) drafts.push(withProofs({ ...draftFinding(sources[0], { floor: null, sources }), history }));
  }
  return appendDrafts(kept, drafts);
}

function sourcesOf({ seat, round, shard, claims }: Raised, checker: Checker): Source[] {
  return claims.map((claim, index) => {
    const { title, detail, dimension, severity, fix, rubric_id: rubricId } = claim;
    return {
      seat,
      index,
      round,
      shard,
      title,
      detail,
      dimension,
      severity,
      fix,
      rubricId,
      evidence: checker.check(claim),
    };
  });
}

function joined(finding: Finding, sources: Source[]): Finding {
  const added = sources.slice(finding.sources.length);
  if (added.length === 0) return finding;
  // What was said against it in an earlier review does not answer a seat that has proved it anew.
  const reopened = added.some(({ evidence }) => evidence.state !== 'failed');
  const responses = finding.responses.filter(({ carried, stance }) => !(reopened && carried && stance !== 'agree'));
  return settle({ ...finding, sources, responses });
}
