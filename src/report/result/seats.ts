import type { Participant } from '../../engine/events.ts';
import { blindOpinions, membersOf, modelOf, shardsWithoutQuorum, turnsOf, usageOf } from '../../engine/queries.ts';
import type { RunState, Turn } from '../../engine/state.ts';
import { timeOf } from '../../engine/store/summary.ts';
import { describeFailure, type FailureKind } from '../../seats/failure.ts';
import type { Usage } from '../../seats/seat.ts';

export interface SeatResult extends Pick<Participant, 'label' | 'vendor' | 'role' | 'weight' | 'searches'> {
  name: string;
  model: string | null;
  /** `partial` answered some of its turns and failed another. */
  state: 'answered' | 'partial' | 'failed' | 'unfinished' | 'not_asked';
  persona: string;
  replaced_by: string | null;
  payer: string | null;
  usage: Usage;
  duration_ms: number;
  failure: { kind: FailureKind; stage: string; cause: string; remedy: string; resets_at: string | null } | null;
  /** The summary of a member's blind opinion. */
  summary: string | null;
}

export interface Quorum {
  needed: number;
  /** Members that gave an opinion, on the shard that got the fewest. */
  answered: number;
  members: number;
  met: boolean;
}

export function seatResults(state: RunState): SeatResult[] {
  return state.participants.map((participant) => {
    const { id, label, vendor, role, persona, weight, searches, replacedBy } = participant;
    const attempts = state.turns.filter((turn) => turn.participant === id);
    const latest = turnsOf(state, id);
    const opinions = latest.flatMap(({ round, answer }) => (round === 0 && answer ? [answer.summary] : []));
    return {
      name: id,
      model: modelOf(state, participant),
      state: stateOf(latest),
      usage: usageOf(attempts),
      label,
      vendor,
      role,
      persona: persona.title,
      weight,
      searches,
      replaced_by: replacedBy,
      payer: attempts.findLast((turn) => turn.payer)?.payer ?? null,
      duration_ms: timeOf(attempts),
      failure: failureOf(latest.find((turn) => turn.failure)),
      summary: opinions.join('\n\n') || null,
    };
  });
}

/** Null for a workflow, which has its own rule, and where there was nothing to ask. */
export function quorumOf(state: RunState): Quorum | null {
  if (state.kind !== 'council' || state.shards.length === 0) return null;
  const opinions = blindOpinions(state);
  return {
    needed: state.rules.quorum,
    answered: Math.min(...state.shards.map((_, shard) => opinions.filter((turn) => turn.shard === shard).length)),
    members: membersOf(state).length,
    met: shardsWithoutQuorum(state).length === 0,
  };
}

function stateOf(turns: Turn[]): SeatResult['state'] {
  const some = (status: Turn['status']): boolean => turns.some((turn) => turn.status === status);
  if (some('failed')) return some('answered') ? 'partial' : 'failed';
  if (some('running')) return 'unfinished';
  return some('answered') ? 'answered' : 'not_asked';
}

function failureOf(turn: Turn | undefined): SeatResult['failure'] {
  if (!turn?.failure) return null;
  const { kind, remedy, resetsAt } = turn.failure;
  const resets_at = resetsAt === undefined ? null : new Date(resetsAt).toISOString();
  return { kind, stage: turn.stage, cause: describeFailure(turn.failure), remedy, resets_at };
}
