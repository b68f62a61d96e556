import { relative } from 'node:path';
import { EXIT, type ExitCode } from '../../common/errors.ts';
import { spellSeatRef } from '../../config/config.ts';
import type { Outcome } from '../../engine/decision.ts';
import { packetTemplate } from './packet.ts';
import type { Phase } from './plan/parse.ts';
import {
  type Carryforward,
  type CommandResult,
  type PatchTarget,
  type PhaseVerdict,
  passes,
  type Ruling,
} from './ruling.ts';
import { type PhaseState, progressOf } from './state.ts';
import { folderOf } from './work.ts';

type RunStatus = 'ready' | 'in_progress' | 'hold' | 'complete' | 'closed';
export type PhaseStatus = 'pending' | 'in_progress' | 'hold' | 'passed' | 'accepted';

export interface DecisionView {
  phase: string;
  /** Null when the reviewer was out. */
  decision: PhaseVerdict | null;
  decided_by: Ruling['by'] | null;
  rationale: string;
  patch_targets: (Omit<PatchTarget, 'place'> & { target_index: number })[];
  next_action: string;
  next_phase: string | null;
  /** The review's own run, for `council show`. */
  review: string | null;
}

interface RunOverview {
  run: string;
  status: RunStatus;
  carryforwards: Carryforward[];
  next_command: string | null;
}

export interface DecisionResult extends RunOverview, DecisionView {
  outcome: Outcome;
  verification: CommandResult[];
  patch_rounds: number;
  max_patch_rounds: number;
  warnings: string[];
}

export interface StatusResult extends RunOverview {
  title: string;
  plan: string;
  profile: string;
  builder: string | null;
  reviewer: string | null;
  /** The seats are the demo's scripted voices. */
  scripted: boolean;
  current_phase: string | null;
  phases: (Omit<Phase, 'text'> & { status: PhaseStatus; patch_rounds: number })[];
  max_patch_rounds: number;
  decisions: DecisionView[];
  /** A builder seat's work, and whether the user has all of it that passed. */
  worktree: { folder: string; branch: string | null; delivered: boolean } | null;
  warnings: string[];
}

export interface Briefing extends RunOverview {
  phase: Phase;
  /** What the plan says outside its phases. */
  context: string;
  /** The whole plan's, then the phase's own. */
  non_goals: string[];
  /** All that the gate will run: the phase's verification, then `done_when`. */
  checks: string[];
  /** Where the work is done. */
  folder: string;
  prior_decision: DecisionView | null;
  /** Those that the next packet must answer. */
  patch_targets: DecisionView['patch_targets'];
  /** What the person said who ended a HOLD. */
  resume_reason: string | null;
  packet_template: object;
  rules: string[];
  warnings: string[];
}

const BUILDER_RULES = [
  'Build this one phase, and nothing of a later one.',
  'Refactor nothing beside it, and keep to its allowed paths.',
  'Stop when the packet is handed in: only the decision opens the next phase.',
  'Apply or dispute every patch target. A dispute needs a `rebuttal` and an entry in `known_gaps`. If a fix is not at the target, give its `file` and `line` in the disposition.',
  'Never put off a fix that you agree with.',
  'Own up to every failure, even an unrelated one: report the command as failed, and say why in `known_gaps`.',
  'List in `files_touched` every file that you added, changed or deleted in this phase.',
  'Leave the plan and the protected paths as they are.',
];

const NEXT_ACTIONS: Record<PhaseVerdict, string> = {
  PASS: 'Go on to the next phase.',
  CONDITIONAL_PASS: 'Go on to the next phase, and see to the carryforwards.',
  PATCH_REQUIRED: 'Apply or dispute every patch target, then submit again.',
  REDIRECT: 'Begin the phase that the reviewer named.',
  HOLD: 'Stop and tell the user: only a person can resume the run.',
};

export function statusResult(state: PhaseState, warnings: string[] = []): StatusResult {
  const { plan, worktree } = state;
  return {
    ...standingOf(state),
    title: plan.title,
    plan: relative(state.root, plan.file),
    profile: state.profile.name,
    builder: state.builder && spellSeatRef(state.builder),
    reviewer: state.reviewer && spellSeatRef(state.reviewer),
    scripted: state.scripted ?? false,
    current_phase: state.current,
    phases: plan.phases.map(({ text: _text, ...phase }) => ({
      ...phase,
      status: phaseStatusOf(state, phase.id),
      patch_rounds: progressOf(state, phase.id).bounces,
    })),
    max_patch_rounds: state.profile.max_patch_rounds,
    decisions: state.rulings.map(viewOf),
    worktree: worktree && { folder: worktree.folder, branch: worktree.branch, delivered: !awaitsDelivery(state) },
    warnings,
  };
}

export function briefingOf(state: PhaseState, phase: Phase, checks: string[], warnings: string[] = []): Briefing {
  const prior = state.rulings.at(-1);
  const { targets } = progressOf(state);
  return {
    ...standingOf(state),
    phase,
    context: state.plan.context,
    non_goals: nonGoalsOf(state, phase),
    checks,
    folder: folderOf(state),
    prior_decision: prior ? viewOf(prior) : null,
    patch_targets: listTargets(targets),
    resume_reason: state.resumption?.reason ?? null,
    packet_template: packetTemplate(phase, targets),
    rules: [...BUILDER_RULES, ...state.profile.rules],
    warnings,
  };
}

export function nonGoalsOf({ plan }: PhaseState, phase: Phase): string[] {
  return [...new Set([...(plan.non_goals ?? []), ...phase.non_goals])];
}

/** `state` is the run after the ruling. */
export function decisionResult(state: PhaseState, ruling: Ruling): DecisionResult {
  return {
    ...standingOf(state),
    ...viewOf(ruling),
    ...(state.current === null && { next_action: 'Every phase is done. Close the run.' }),
    outcome: passes(ruling.decision) ? 'pass' : 'fail',
    verification: ruling.commands,
    patch_rounds: progressOf(state, ruling.phase).bounces,
    max_patch_rounds: state.profile.max_patch_rounds,
    warnings: ruling.warnings,
  };
}

export function outageResult(state: PhaseState, rationale: string, review: string): DecisionResult {
  return {
    ...standingOf(state),
    phase: state.current ?? '',
    decision: null,
    decided_by: null,
    rationale,
    patch_targets: [],
    next_action:
      "The run has not moved. Try again once `council doctor` finds the reviewer ready. If an agent's sandbox keeps it from the model, go through `council mcp`.",
    next_phase: null,
    review,
    outcome: 'inconclusive',
    verification: [],
    patch_rounds: progressOf(state).bounces,
    max_patch_rounds: state.profile.max_patch_rounds,
    warnings: [],
  };
}

export function exitCodeOfDecision({ outcome }: DecisionResult): ExitCode {
  return EXIT[outcome];
}

export function awaitsDelivery({ worktree, approved, delivered }: PhaseState): boolean {
  return worktree !== null && approved !== delivered;
}

function standingOf(state: PhaseState): RunOverview {
  const status = runStatusOf(state);
  const close = `council phase close${awaitsDelivery(state) ? ' --apply' : ''}`;
  const commands: Record<RunStatus, string | null> = {
    ready: state.worktree ? 'council phase run' : 'council phase begin',
    in_progress: state.worktree ? 'council phase run' : 'council phase submit --packet FILE',
    hold: 'council phase resume --reason TEXT',
    complete: close,
    closed: awaitsDelivery(state) ? close : null,
  };
  return { run: state.id, status, carryforwards: state.carryforwards, next_command: commands[status] };
}

function runStatusOf(state: PhaseState): RunStatus {
  if (state.closed) return 'closed';
  if (state.hold) return 'hold';
  if (state.current === null) return 'complete';
  return progressOf(state).outset ? 'in_progress' : 'ready';
}

function phaseStatusOf(state: PhaseState, id: string): PhaseStatus {
  const { done, outset } = progressOf(state, id);
  if (state.hold?.phase === id) return 'hold';
  return done ?? (outset ? 'in_progress' : 'pending');
}

function viewOf({ phase, decision, by, rationale, targets, nextAction, nextPhase, review }: Ruling): DecisionView {
  return {
    phase,
    decision,
    decided_by: by,
    rationale,
    patch_targets: listTargets(targets),
    next_action: nextAction ?? NEXT_ACTIONS[decision],
    next_phase: nextPhase,
    review,
  };
}

function listTargets(targets: readonly PatchTarget[]): DecisionView['patch_targets'] {
  return targets.map(({ place: _place, ...target }, target_index) => ({ target_index, ...target }));
}
