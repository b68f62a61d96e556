import type { Worktree } from '../../builders/worktree.ts';
import type { SeatRef } from '../../config/config.ts';
import type { Effort } from '../../config/effort.ts';
import { locationOf } from '../../findings/finding.ts';
import type { Packet } from './packet.ts';
import type { Plan } from './plan/load.ts';
import type { Phase } from './plan/parse.ts';
import type { Profile } from './profile.ts';
import { bounces, type Carryforward, type CommandResult, type PatchTarget, passes, type Ruling } from './ruling.ts';

/** All that `init` fixes. */
export interface PhaseSetup {
  plan: Plan;
  profile: Profile;
  /** Null leaves the choice to the seats that are present. */
  builder: SeatRef | null;
  reviewer: SeatRef | null;
  root: string;
  configFile: string | null;
  effort?: Effort;
  /** What a flag said of proofs. */
  prove?: boolean;
  /** The seats are the demo's scripted voices. */
  scripted?: boolean;
  protectedPaths: string[];
  ignoreRules: string[];
  /** The checkout's tree, so that work done before the first `begin` is reviewed too. */
  startTree: string;
  /** Digests of all that must not change unnoticed. */
  watched: Record<string, string>;
  /** A digest of `setup` and `done_when`, which were trusted with the plan. */
  trusted?: string;
}

/** How a phase found the work. */
export interface Baseline {
  /** A commit, which for the user's checkout only council's own object folder holds. */
  base: string;
  baseline: CommandResult[];
  /** The files that those commands wrote. */
  written?: string[];
  /** Files that changed after the last decision and before this phase began. The builder need not list them. */
  drift: string[];
  /** They were too much to review, so `base` holds them. */
  isDriftLeftOut: boolean;
  /** Digests of what lay in the checkout and could not enter `base`, such as a nested repository. */
  unread: string[];
  /** How many rulings came before. */
  rulings: number;
}

export interface PhaseProgress {
  outset: Baseline | null;
  /** Those that the next packet must answer. */
  targets: PatchTarget[];
  bounces: number;
  done: 'passed' | 'accepted' | null;
}

export interface Resumption {
  choice: 'accept' | 'retry' | 'amend';
  reason: string;
  by: string;
  plan?: Plan;
  reviewer?: SeatRef;
  /** Digests that count as unchanged from now on. */
  watched: Record<string, string>;
}

export type PhaseEventBody =
  | ({ type: 'started'; run: string } & PhaseSetup)
  | { type: 'moved'; worktree: Worktree | null }
  | { type: 'began'; outset: Baseline }
  /** The seat that first answers stays the builder. */
  | { type: 'built'; packet: Packet | null; builder?: SeatRef }
  | { type: 'decided'; ruling: Ruling }
  | ({ type: 'resumed' } & Resumption)
  | { type: 'delivered'; head: string }
  | { type: 'closed'; reason: string | null };

export type PhaseEvent = PhaseEventBody & { at: number };

export interface PhaseState extends PhaseSetup {
  id: string;
  startedAt: number;
  /** Null once every phase is done. */
  current: string | null;
  progress: Record<string, PhaseProgress>;
  rulings: Ruling[];
  /** The active ones. `carried` counts all that there ever were. */
  carryforwards: Carryforward[];
  carried: number;
  hold: Ruling | null;
  /** A person's word since the last ruling. */
  resumption: Resumption | null;
  /** Where a builder seat works; null while the work is in the user's checkout. */
  worktree: Worktree | null;
  /** A builder seat's packet that awaits its decision. */
  pending: Packet | null;
  /** The worktree's newest commit that got through the gate, and the one that the user has. */
  approved: string | null;
  delivered: string | null;
  closed: boolean;
}

const UNTOUCHED: PhaseProgress = { outset: null, targets: [], bounces: 0, done: null };

export function foldPhases([first, ...rest]: readonly PhaseEvent[]): PhaseState {
  if (first?.type !== 'started') throw new Error('A phase run begins with its `started` event.');
  const { type: _type, run, at, ...setup } = first;
  const start: PhaseState = {
    ...setup,
    id: run,
    startedAt: at,
    current: setup.plan.phases[0]?.id ?? null,
    progress: {},
    rulings: [],
    carryforwards: [],
    carried: 0,
    hold: null,
    resumption: null,
    worktree: null,
    pending: null,
    approved: null,
    delivered: null,
    closed: false,
  };
  return rest.reduce(advance, start);
}

export function advance(state: PhaseState, event: PhaseEventBody): PhaseState {
  switch (event.type) {
    case 'started':
      return state;
    case 'moved':
      return { ...state, worktree: event.worktree };
    case 'began':
      return withProgress(state, { outset: event.outset });
    case 'built':
      return { ...state, pending: event.packet, builder: event.builder ?? state.builder };
    case 'decided':
      return decided(state, event.ruling);
    case 'resumed':
      return resumed(state, event);
    case 'delivered':
      return { ...state, delivered: event.head };
    case 'closed':
      return { ...state, closed: true };
  }
}

export function progressOf(state: PhaseState, id: string | null = state.current): PhaseProgress {
  return state.progress[id ?? ''] ?? UNTOUCHED;
}

export function currentPhase(state: PhaseState): Phase | null {
  return state.plan.phases.find(({ id }) => id === state.current) ?? null;
}

function decided(before: PhaseState, ruling: Ruling): PhaseState {
  const { decision, targets, nextPhase } = ruling;
  const carryforwards = before.carryforwards.filter(({ id }) => !ruling.cleared.includes(id));
  const rulings = [...before.rulings, ruling];
  let state = carry({ ...before, rulings, carryforwards, pending: null, resumption: null }, ruling.carried);
  if (passes(decision)) return finish(state, 'passed', ruling);
  state = withProgress(state, { targets, bounces: progressOf(state).bounces + Number(bounces(decision)) });
  if (decision === 'HOLD') return { ...state, hold: ruling };
  return nextPhase === null ? state : withProgress({ ...state, current: nextPhase }, { done: null });
}

function resumed(before: PhaseState, resumption: Resumption): PhaseState {
  const { choice, plan, reviewer = before.reviewer } = resumption;
  const watched = { ...before.watched, ...resumption.watched };
  const state = { ...before, hold: null, resumption, reviewer, watched };
  if (plan) return amended(state, plan);
  if (choice !== 'accept' || !before.hold) return state;
  const texts = before.hold.targets.map(({ title, file, line }) =>
    `${title} ${locationOf({ path: file, line })}`.trim(),
  );
  return finish(carry(state, texts), 'accepted', before.hold);
}

/** A phase is known by its title, or else by its id. The work in hand keeps its outset, so that none escapes review. */
function amended(before: PhaseState, plan: Plan): PhaseState {
  const isGone = ({ title }: Phase): boolean => plan.phases.every((phase) => phase.title !== title);
  const progress = plan.phases.map(({ id, title }) => {
    const namesakes = before.plan.phases.filter((old) => old.title === title);
    const old =
      namesakes.find((one) => one.id === id) ??
      namesakes[0] ??
      before.plan.phases.find((one) => one.id === id && isGone(one));
    return [id, { ...UNTOUCHED, done: old ? progressOf(before, old.id).done : null }] as const;
  });
  const state = moveOn({ ...before, plan, progress: Object.fromEntries(progress), pending: null });
  const begun = before.plan.phases.map(({ id }) => progressOf(before, id)).find(({ outset }) => outset);
  return withProgress(state, { outset: begun?.outset ?? null });
}

function finish(state: PhaseState, done: PhaseProgress['done'], { head }: Ruling): PhaseState {
  const after = withProgress(state, { ...UNTOUCHED, done });
  // After a REDIRECT the head also holds the work of the phase that was left, which has not passed.
  const isMixed = Object.values(after.progress).some(({ outset }) => outset);
  return moveOn({ ...after, approved: isMixed ? state.approved : (head ?? state.approved) });
}

function moveOn(state: PhaseState): PhaseState {
  return { ...state, current: state.plan.phases.find(({ id }) => !progressOf(state, id).done)?.id ?? null };
}

function carry(state: PhaseState, texts: readonly string[]): PhaseState {
  const fresh = [...new Set(texts)]
    .filter((text) => state.carryforwards.every((active) => active.text !== text))
    .map((text, index) => ({ id: `C${state.carried + index + 1}`, text, phase: state.current ?? '' }));
  return { ...state, carryforwards: [...state.carryforwards, ...fresh], carried: state.carried + fresh.length };
}

function withProgress(state: PhaseState, change: Partial<PhaseProgress>): PhaseState {
  if (state.current === null) return state;
  return { ...state, progress: { ...state.progress, [state.current]: { ...progressOf(state), ...change } } };
}
