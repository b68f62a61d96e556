import type { Answer } from '../../engine/answers/answer.ts';
import { passOrBlock } from '../../engine/answers/answer.ts';
import type { Participant } from '../../engine/events.ts';
import { turnsOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { isGrave } from '../../findings/blocking.ts';
import type { Finding, Source } from '../../findings/finding.ts';
import type { Failure } from '../../seats/failure.ts';

/** A finding on which a seat blocks, in that seat's own words. */
export interface Objection {
  finding: Finding;
  source: Source;
  /** The user has dismissed it, or made it less than high. */
  lifted: boolean;
}

/** What one reviewer made of the whole change. It can block on one shard and be out on another. */
export interface Reviewer {
  participant: Participant;
  objections: Objection[];
  /** It said BLOCK and gave no finding. */
  bare: boolean;
  out: boolean;
  failure: Failure | null;
}

export function reviewerOf(state: RunState, participant: Participant): Reviewer {
  const turns = turnsOf(state, participant.id);
  const answers = turns.flatMap(({ shard, answer }) => (answer ? { shard, answer } : []));
  return {
    participant,
    objections: turns.flatMap(({ shard, answer }) => objectionsOf(state, participant, shard, answer)),
    bare: answers.some(({ answer }) => passOrBlock(answer) === 'BLOCK' && answer.findings.length === 0),
    out: answers.length < state.shards.length,
    failure: turns.find(({ failure }) => failure)?.failure ?? null,
  };
}

export function isBlocking({ bare, objections }: Reviewer): boolean {
  return bare || objections.some(({ lifted }) => !lifted);
}

/** A seat's critical and high findings, even from a reply that was no answer; or, for a BLOCK that has none, all of its findings. */
function objectionsOf({ findings }: RunState, { id }: Participant, shard: number, answer: Answer | null): Objection[] {
  const restsOnAll = answer !== null && passOrBlock(answer) === 'BLOCK' && !answer.findings.some(isGrave);
  return findings.flatMap((finding) =>
    finding.sources.flatMap((raised) => {
      if (raised.seat !== id || raised.shard !== shard) return [];
      const source = { ...raised, severity: finding.triage.severity?.to ?? raised.severity };
      if (!restsOnAll && !isGrave(raised) && !isGrave(source)) return [];
      return { finding, source, lifted: finding.status === 'waived' || (!restsOnAll && !isGrave(source)) };
    }),
  );
}
