import type { CouncilError, ExitCode } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import type { ContextOptions } from '../engine/context.ts';
import type { Decision } from '../engine/decision.ts';
import type { Driver, Session } from '../engine/driver.ts';
import type { Procedure } from '../engine/review/kind.ts';
import { reopenReview } from '../engine/review/runner.ts';
import { Run } from '../engine/run.ts';
import type { RunState } from '../engine/state.ts';
import type { RecordSite } from '../record/journal.ts';
import type { RunSummary } from '../record/summary.ts';
import type { Look } from '../report/paint.ts';
import type { Gate } from './gate.ts';
import type { Tool } from './tool.ts';

/** What the commands and MCP can ask of any workflow. An id is that of a stored run of its kind. */
export interface Workflow {
  /** Carries a run on from wherever its record stands. */
  resume(id: string, options: ContextOptions): Promise<Driver>;
  /** Opens one of its reviews for further turns, where those can be asked from the record alone. */
  reopen?: (id: string, options: ContextOptions) => Promise<Session>;
  /** How the user's word bears on one of its reviews, or else the error that names the command for that. */
  triage: TriageRule | { refuse(review: RunState): CouncilError };
  /** For a run that is more than one review. */
  composite?: Composite;
  /** For a review that one command starts. */
  gate?: Gate;
  tool: Tool;
}

interface TriageRule {
  decide(review: RunState): Decision;
  /** Tells the run that a review is a part of how the review stands now. */
  onTriaged?(review: RunState, site: RecordSite): Promise<void>;
}

/** How to read a run that has a builder and reviews within it, such as a pair. */
export interface Composite {
  /** From the record, the worktrees and the live processes as they are now. */
  positionOf(id: string, folders: Folders): Promise<RunPosition>;
  report(id: string, site: RecordSite): Promise<RunReport>;
  /** Its latest review, if it has had one. */
  reviewOf(id: string, folders: Folders): Promise<string | null>;
  /** Its latest review speaks for all of it, so it can be printed in every format. */
  printsAsReview?: boolean;
}

/** Where a run stands. */
export interface RunPosition extends Pick<RunSummary, 'outcome'> {
  /** A word of the workflow's own, such as `hold` or `merged`. `running` takes a live process. */
  state: string;
  /** It holds work or waits for a step, so it must not be pruned. */
  isOpen: boolean;
}

export interface RunReport {
  json: object;
  /** Fit for a terminal: whatever is untrusted in it stays text. */
  text: (look: Look) => string;
  /** What the formats of a review print. */
  review?: Run | null;
  exitCode: ExitCode;
}

/** The part of a workflow that follows from its being one review. */
export function reviewWorkflow(procedure: Procedure): Pick<Workflow, 'resume' | 'reopen' | 'triage'> {
  return {
    resume: async (id, options) => (await reopenReview(procedure, id, options)).resume(),
    reopen: (id, options) => reopenReview(procedure, id, options),
    triage: procedure,
  };
}
