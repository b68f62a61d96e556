/** A seat's reproduction of a finding. Its command prints `PROOF {"expected":…,"actual":…}`. */
export interface ProofScript {
  /** New files, from the top of the tree. */
  files: { path: string; content: string }[];
  command: string;
}

/** What a script did on one tree. All of its text is masked, and untrusted. */
export interface ScriptRun {
  /** `broken`: no PROOF line, an exit code that contradicts it, or a limit was reached. */
  result: 'right' | 'wrong' | 'broken';
  /** As JSON text. Null for a broken script. */
  expected: string | null;
  actual: string | null;
  output: string;
}

/**
 * - `reproduced`: right on the base and wrong on the change, every time.
 * - `shown`: wrong on the change, and the base is wrong too or cannot run it.
 * - `not_reproduced`: right on the change, broken, flaky or out of time.
 * - `not_run`: no sandbox, or no tree.
 */
export type ProofState = 'reproduced' | 'shown' | 'not_reproduced' | 'not_run';

/** A script, and what came of running it. */
export interface Proof {
  state: ProofState;
  script: ProofScript;
  /** Why it is not `reproduced`, in words fit for the seat and the user. */
  cause: string | null;
  base: ScriptRun | null;
  change: ScriptRun | null;
  /** How many times it ran on the change. */
  runs: number;
  /** Whether it passes with the finding's suggested fix. Null when that was not tried. */
  passesWithFix: boolean | null;
}

/** The proof that speaks for a finding. */
export interface FindingProof extends Proof {
  /** The participant that wrote it, and when. */
  seat: string;
  round: number;
  /** Set when it comes from an earlier review, whose trees its state is about. */
  carried?: true;
  /** What a carried script does on today's change. */
  rerun?: ScriptRun;
  /** The suggested fix that `passesWithFix` is about. */
  triedFix?: string;
}

/** What came of running a script. */
export type ProofLookup = (script: ProofScript) => Proof | undefined;

/** Why a ruling sets a reproduced proof aside: the behaviour is meant, or the script shows something else. */
export const PROOF_OBJECTIONS = ['intended', 'script'] as const;

export type ProofObjection = (typeof PROOF_OBJECTIONS)[number];
