// Which findings a seat is asked to prove in a turn of its own.

import { oneLine } from '../../common/text.ts';
import { doubtOf, isGrave } from '../../findings/blocking.ts';
import type { Finding } from '../../findings/finding.ts';
import { counts, currentSources } from '../../findings/finding.ts';
import { hasFailedProof } from '../../findings/proof-rules.ts';
import { hasWithdrawn } from '../../findings/status.ts';
import type { Stage } from '../events.ts';
import { latestRound, membersOf, shardOf } from '../queries.ts';
import type { RunState } from '../state.ts';

export const PROOF_STAGE = 'proof';

/** Why the user cannot have these findings proved, or null. With none named, the grave ones are meant. */
export function proofRefusal(state: RunState, named: readonly string[]): string | null {
  if (!state.subject.snapshot || state.subject.kind === 'question') {
    return 'This run reviewed no files of a repository, so there is nothing to run a proof on.';
  }
  if (named.length === 0) {
    const lacking = findingsToProve(state, named).filter((finding) => !isProven(finding));
    return lacking.length > 0 ? null : 'No critical or high finding lacks a proof. Name a finding of any severity.';
  }
  for (const id of named) {
    const finding = state.findings.find((one) => one.id === id);
    if (!finding) return `Run ${state.id} has no finding ${oneLine(id, 40)}.`;
    if (finding.floor) return `${id} is a floor check's finding, which code has shown already.`;
    if (finding.status === 'fixed') return `${id} is fixed already.`;
    if (isProven(finding)) return `${id} is ${finding.proof?.state} already.`;
  }
  return null;
}

export function findingsToProve({ findings }: RunState, named: readonly string[]): Finding[] {
  return findings.filter((finding) =>
    named.length > 0 ? named.includes(finding.id) : isOpen(finding) && isGrave(finding),
  );
}

/** The stage that asks for the user's proofs. Null when each has been run from a script that was there. */
export function requestedStage(state: RunState, ids: readonly string[]): Stage | null {
  const lacking = (finding: Finding): boolean => !isProven(finding) && finding.proof?.state !== 'not_run';
  return stageFor(
    state,
    state.findings.filter((finding) => ids.includes(finding.id) && lacking(finding)),
  );
}

/** A seat sees once what its failed script did. Null when each has, or when that could change nothing. */
export function secondTryStage(state: RunState): Stage | null {
  if (!state.rules.prove) return null;
  const owed = state.findings.filter((finding) => {
    const { proof } = finding;
    if (!proof || !hasFailedProof(finding) || !isOpen(finding) || hasWithdrawn(finding, proof.seat)) return false;
    const wasRequested = state.stages.some(
      ({ asks, round, isSecondTry }) => asks && round === proof.round && !isSecondTry,
    );
    const hasSeen = state.turns.some(({ participant, round }) => participant === proof.seat && round > proof.round);
    const sits = membersOf(state).some(({ id }) => id === proof.seat);
    return sits && !hasSeen && (wasRequested || (proof.round === 0 && isGrave(finding)));
  });
  const stage = stageFor(state, owed);
  return stage && { ...stage, isSecondTry: true };
}

/** What a participant is asked in a proof stage, itself or in place of the one whose role it took. */
export function asksOf({ participants }: RunState, { asks = [] }: Stage, id: string): NonNullable<Stage['asks']> {
  const before = participants.find(({ replacedBy }) => replacedBy === id)?.id;
  return asks.filter(({ participant }) => participant === id || participant === before);
}

function stageFor(state: RunState, findings: Finding[]): Stage | null {
  const members = membersOf(state).map(({ id }) => id);
  const working = members.filter((id) => state.turns.findLast((turn) => turn.participant === id)?.answer);
  const asks = findings.flatMap((finding) => {
    const own = [finding.proof?.seat, ...currentSources(finding).map(({ seat }) => seat)];
    const participant = own.find((id) => id && working.includes(id)) ?? working[0] ?? members[0];
    return participant ? { finding: finding.id, participant, shard: shardOf(state, finding) } : [];
  });
  if (asks.length === 0) return null;
  const only = [...new Set(asks.map(({ participant }) => participant))];
  return { name: PROOF_STAGE, round: latestRound(state) + 1, only, asks };
}

function isOpen(finding: Finding): boolean {
  return !finding.floor && (counts(finding) || doubtOf(finding) !== null);
}

/** A run has shown it on the code that this review read, or has shown it fixed. */
export function isProven({ proof }: Finding): boolean {
  if (proof?.carried) return proof.rerun !== undefined && proof.rerun.result !== 'broken';
  return proof?.state === 'reproduced' || proof?.state === 'shown';
}
