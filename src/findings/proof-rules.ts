// What a proof means for its finding.
import type { Finding } from './finding.ts';
import type { FindingProof, ProofLookup, ProofScript, ScriptRun } from './proof.ts';

type Proven = Pick<Finding, 'proof' | 'responses'>;

const RERUN_WEIGHTS: Record<ScriptRun['result'], number> = { wrong: 4, right: 3, broken: 2 };

/** Its script was right on the base, and has not come right on the change. No ruling has set it aside. */
export function isReproduced({ proof, responses }: Proven): boolean {
  if (proof?.state !== 'reproduced' || (proof.carried && (proof.rerun?.result ?? 'right') === 'right')) return false;
  const ruling = responses.findLast(({ byChairman }) => byChairman);
  return !(ruling?.stance === 'dispute' && ruling.because && ruling.reason.trim());
}

/** An earlier review reproduced it, and the same script is right now. */
export function isFixedByProof({ proof }: Proven): boolean {
  return proof?.rerun?.result === 'right';
}

/** A seat tried to show it in this review, and could not. */
export function hasFailedProof({ proof }: Proven): boolean {
  return proof?.state === 'not_reproduced' && !proof.carried;
}

/** The finding with a further script, unless the one that it has shows more. */
export function withProof<T extends Proven>(
  finding: T,
  script: ProofScript | null | undefined,
  { seat, round }: Pick<FindingProof, 'seat' | 'round'>,
  lookUp: ProofLookup,
): T {
  const ran = script && lookUp(script);
  if (!ran) return finding;
  const proof = { ...ran, seat, round };
  return finding.proof && weightOf(finding.proof) > weightOf(proof) ? finding : { ...finding, proof };
}

/** The proof as a later review takes it over: all that it says is about other trees until it is run again. */
export function carryProof({ rerun: _rerun, triedFix: _fix, ...proof }: FindingProof): FindingProof {
  return { ...proof, carried: true, passesWithFix: null };
}

function weightOf({ state, change, carried, rerun }: FindingProof): number {
  if (carried) return rerun ? RERUN_WEIGHTS[rerun.result] : 1;
  return { reproduced: 4, shown: 3, not_reproduced: change?.result === 'right' ? 2 : 1, not_run: 0 }[state];
}
