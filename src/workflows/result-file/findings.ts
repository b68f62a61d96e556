import type { Finding, Source } from '../../findings/finding.ts';
import type { FindingProof } from '../../findings/proof.ts';
import type { FileFinding } from './finding-schema.ts';

/** A result's findings as a run holds them, in the order of their numbers. */
export function findingsOf(listed: readonly FileFinding[]): Finding[] {
  return listed.map(findingOf).sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
}

function findingOf(listed: FileFinding): Finding {
  const { rubric_id, duplicate_of, raised_by, blocking: _blocking, proof: _proof, sources, ...finding } = listed;
  return {
    ...finding,
    rubricId: rubric_id,
    duplicateOf: duplicate_of ?? undefined,
    raisedBy: raised_by,
    // A result keeps the place of the leading source alone, and version 0.1.0 only its fix.
    sources: sources.map(
      ({ citation, fix = finding.fix, ...source }): Source => ({
        ...source,
        fix,
        dimension: finding.dimension,
        rubricId: rubric_id,
        evidence: { ...finding.evidence, state: citation },
      }),
    ),
    proof: proofOf(listed),
  };
}

function proofOf({ proof, fix }: FileFinding): FindingProof | undefined {
  if (!proof) return undefined;
  const { passes_with_fix, carried, rerun, ...rest } = proof;
  return {
    ...rest,
    round: 0,
    passesWithFix: passes_with_fix,
    triedFix: fix ?? undefined,
    carried: carried || undefined,
    rerun: rerun ?? undefined,
  };
}
