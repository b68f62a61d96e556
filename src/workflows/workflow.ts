import type { CouncilError, ExitCode } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import type { ContextOptions } from '../engine/context.ts';
import type { Decision } from '../engine/decision.ts';
import type { Driver } from '../engine/driver.ts';
import type { Procedure } from '../engine/review/kind.ts';
import { reopenReview } from '../engine/review/runner.ts';
import type { RunState } from '../engine/state.ts';
import type { RecordSite } from '../record/journal.ts';
import type { Look } from '../report/paint.ts';
import type { Gate } from './gate.ts';
import type { Tool } from './tool.ts';

/** What the commands and MCP can ask of any workflow. An id is that of a stored run of its kind. */
export interface Workflow {
  /** Carries a run on from wherever its record stands. */
  resume(id: string, options: ContextOptions): Promise<Driver>;
  /** How the user's word bears on one of its reviews, or else the error that names the command for that. */
  triage: { decide(review: RunState): Decision } | { refuse(review: RunState): CouncilError };
  /** Where a run stands that is more than one review. */
  describe?(id: string, context: RecordSite): Promise<Standing>;
  /** The latest review of such a run, if it has had one. */
  reviewOf?(id: string, folders: Folders): Promise<string | null>;
  /** For a review that one command starts. */
  gate?: Gate;
  tool: Tool;
}

export interface Standing {
  json: object;
  /** Fit for a terminal: whatever is untrusted in it stays text. */
  text: (look: Look) => string;
  exitCode: ExitCode;
}

/** The part of a workflow that follows from its being one review. */
export function reviewWorkflow(procedure: Procedure): Pick<Workflow, 'resume' | 'triage'> {
  return {
    resume: async (id, options) => (await reopenReview(procedure, id, options)).resume(),
    triage: procedure,
  };
}
