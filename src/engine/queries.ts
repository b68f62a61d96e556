import type { Preset } from '../config/presets/preset.ts';
import type { Finding } from '../findings/finding.ts';
import type { Usage } from '../seats/seat.ts';
import { UNKNOWN_VENDOR } from '../seats/seat.ts';
import type { Subject } from '../subject/subject.ts';
import type { Outcome } from './decision.ts';
import type { Action, Participant } from './events.ts';
import type { RunState, Turn } from './state.ts';

/** `unknown`: different seats, of which it is not known whether one vendor or model is behind them. */
export const INDEPENDENCES = ['cross_vendor', 'cross_family', 'same_model', 'unknown'] as const;
export type Independence = (typeof INDEPENDENCES)[number];

/** The members who hold a role now. */
export function membersOf(state: RunState): Participant[] {
  return state.participants.filter(({ role, replacedBy }) => role === 'member' && replacedBy === null);
}

export function chairmanOf(state: RunState): Participant | null {
  return state.participants.find(({ role, replacedBy }) => role === 'chairman' && replacedBy === null) ?? null;
}

export function labelOf(participants: readonly Participant[], id: string): string {
  return participants.find((participant) => participant.id === id)?.label ?? id;
}

/** The latest attempt at each of a participant's turns, in the order in which they were first asked. */
export function turnsOf(state: RunState, participant: string): Turn[] {
  const own = state.turns.filter((turn) => turn.participant === participant);
  return [...new Map(own.map((turn) => [`${turn.stage}/${turn.round}/${turn.shard}`, turn])).values()];
}

export function answeredTurns(state: RunState, stage: string): Turn[] {
  return state.turns.filter((turn) => turn.stage === stage && turn.status === 'answered');
}

/** The answers of round 0, whatever the council or workflow calls that stage. */
export function blindOpinions(state: RunState): Turn[] {
  return state.turns.filter(({ round, status }) => round === 0 && status === 'answered');
}

/** The shards that fewer members than the quorum gave an opinion on. */
export function shardsWithoutQuorum(state: RunState): number[] {
  const opinions = blindOpinions(state);
  return [...state.shards.keys()].filter(
    (shard) => opinions.filter((turn) => turn.shard === shard).length < state.rules.quorum,
  );
}

/** Of a council that went on from its opinions without a cross-review. */
export function whyNoDebate(state: RunState): string | null {
  const spoke = new Set(answeredTurns(state, 'opinion').map(({ participant }) => participant));
  const hasMovedOn = state.status === 'finished' || state.stages.some(({ name }) => name === 'synthesis');
  if (!hasMovedOn || spoke.size === 0 || state.stages.some(({ name, question }) => name === 'rebuttal' && !question))
    return null;
  return `No cross-review, since ${spoke.size === 1 ? 'only one member gave an opinion' : 'nothing was contested'}`;
}

/** The user's override, or else the computed outcome. A run that has not finished has neither. */
export function outcomeOf(state: RunState): Outcome {
  return (state.status === 'finished' ? (state.override ?? state.decision)?.outcome : null) ?? 'inconclusive';
}

/** Whether the result leads with PASS or FAIL rather than with a verdict. */
export function showsGate({ rules }: RunState): boolean {
  return rules.ci || (rules.preset?.gate ?? true);
}

/** Seats may search only when there are no files that a search could leak, and then they get no workspace. */
export function isWebRun(preset: Preset | null, subject: Subject): boolean {
  return (preset?.web ?? false) && subject.kind === 'question';
}

/** The model that really answered for a participant, or else the one asked for. */
export function modelOf(state: RunState, participant: Participant): string | null {
  return state.turns.findLast((turn) => turn.participant === participant.id && turn.model)?.model ?? participant.model;
}

/** How independent the members are of each other, or a lone one of the author: those who answered, once any has. */
export function independenceOf(state: RunState): Independence {
  const seated = membersOf(state);
  const spoke = seated.filter(({ id }) => state.turns.some((turn) => turn.participant === id && turn.answer));
  const members = (spoke.length > 0 ? spoke : seated).map((one) => ({ ...one, model: modelOf(state, one) }));
  const { author } = state.rules;
  return independenceAmong(author && seated.length === 1 ? [...members, author] : members);
}

/** A vendor or model that is not known may be any of the others, so it earns no claim to independence. */
export function independenceAmong(seats: readonly Pick<Participant, 'seat' | 'vendor' | 'model'>[]): Independence {
  const vendors = new Set(seats.map(({ vendor }) => vendor));
  const isOneUnknown = vendors.delete(UNKNOWN_VENDOR);
  if (vendors.size > 1) return 'cross_vendor';
  const models = seats.flatMap(({ model }) => model ?? []);
  const differ = models.some((one) => models.some((other) => !isSameModel(one, other)));
  const isOneModel = !differ && models.length === seats.length;
  if (isOneUnknown && !isOneModel && new Set(seats.map(({ seat }) => seat)).size > 1) return 'unknown';
  return differ ? 'cross_family' : 'same_model';
}

/** Whether two names may mean one model, as `opus` and `claude-opus-4-6` do. */
export function isSameModel(one: string, other: string): boolean {
  const partsOf = (name: string): string[] => name.toLowerCase().split(/[^\p{L}\p{N}.]+/u);
  const isWithin = (short: string, long: string): boolean =>
    partsOf(short).every((part) => partsOf(long).includes(part));
  return isWithin(one, other) || isWithin(other, one);
}

export function usageOf(turns: readonly Turn[]): Usage {
  const total: Usage = { input: 0, cached: 0, output: 0, cost: null };
  for (const { usage } of turns) {
    if (!usage) continue;
    total.input += usage.input;
    total.cached += usage.cached;
    total.output += usage.output;
    if (usage.cost !== null) total.cost = (total.cost ?? 0) + usage.cost;
  }
  return total;
}

/** The shard whose conversations know a finding's code best. */
export function shardOf({ shards }: RunState, { evidence, sources, history }: Finding): number {
  const raisedIn = history === 'open' ? undefined : sources[0]?.shard;
  return (
    raisedIn ??
    Math.max(
      0,
      shards.findIndex(({ parts }) => parts.some(({ path }) => path === evidence.path)),
    )
  );
}

export function latestRound({ stages }: RunState): number {
  return Math.max(0, ...stages.map(({ round }) => round));
}

/** What one undo takes back: the latest action, and those that were taken with it. */
export function latestActions({ actions }: RunState): Action[] {
  return actions.slice(actions.findLastIndex((action) => !('joinsLast' in action && action.joinsLast)));
}
