import type { Packet } from './packet.ts';

export const VERDICTS = ['PASS', 'CONDITIONAL_PASS', 'PATCH_REQUIRED', 'REDIRECT', 'HOLD'] as const;

export type PhaseVerdict = (typeof VERDICTS)[number];

export interface PatchTarget {
  file: string | null;
  line: number | null;
  defect_class: 'code_bug' | 'verification_failure' | 'falsified_packet';
  title: string;
  evidence: string;
  /** Where `applied` must show a change: in `tree`, at these lines, in this file, or anywhere. Null if the gate's own checks decide. */
  place: { tree: string; file: string | null; lines: [number, number] | null } | null;
}

export interface Carryforward {
  /** C1, C2, … */
  id: string;
  text: string;
  /** The phase that left it. */
  phase: string;
}

export interface CommandResult {
  command: string;
  state: 'passed' | 'failed' | 'not_run';
  output: string;
}

/** A decision on one packet. */
export interface Ruling {
  phase: string;
  decision: PhaseVerdict;
  /** `guard`: something protected changed, and the work was not judged. */
  by: 'guard' | 'gate' | 'reviewer';
  rationale: string;
  targets: PatchTarget[];
  /** New carryforwards, and the ids of those that the reviewer cleared. */
  carried: string[];
  cleared: string[];
  nextAction: string | null;
  nextPhase: string | null;
  packet: Packet | null;
  /** The run that holds the review. */
  review: string | null;
  /** The work as it was judged, and its commit in a builder's worktree. */
  tree: string | null;
  head: string | null;
  /** Changed paths that the builder has accounted for, or that the gate's own commands wrote. */
  known: string[];
  commands: CommandResult[];
  /** What the guard found changed, by name, with its new digest. */
  altered: Record<string, string>;
  warnings: string[];
}

export const LOOP_BREAK = '[REVIEW_LOOP_BREAK]';

export function makeRuling(ruling: Pick<Ruling, 'phase' | 'decision' | 'by' | 'rationale'> & Partial<Ruling>): Ruling {
  return {
    targets: [],
    carried: [],
    cleared: [],
    nextAction: null,
    nextPhase: null,
    packet: null,
    review: null,
    tree: null,
    head: null,
    known: [],
    commands: [],
    altered: {},
    warnings: [],
    ...ruling,
  };
}

export function resultOf({ command, state, output }: CommandResult): CommandResult {
  return { command, state, output };
}

export function passes(decision: PhaseVerdict | null): boolean {
  return decision === 'PASS' || decision === 'CONDITIONAL_PASS';
}

export function bounces(decision: PhaseVerdict): boolean {
  return decision === 'PATCH_REQUIRED' || decision === 'REDIRECT';
}
