import * as z from 'zod';
import type { Answer } from '../engine/answers/answer.ts';
import type { ContextOptions, RunContext } from '../engine/context.ts';
import { openContext } from '../engine/context.ts';
import type { Procedure, ReviewKind } from '../engine/review/kind.ts';
import type { ReviewPlan } from '../engine/review/plan.ts';
import { planReview } from '../engine/review/plan.ts';
import { startReview } from '../engine/review/runner.ts';
import type { Format } from '../report/formats.ts';
import { freezeSubject } from '../subject/freeze.ts';
import type { Selection } from '../subject/subject.ts';
import { resolveGateTarget } from '../subject/target.ts';
import type { Tool } from './tool.ts';
import { defineTool, textArgument } from './tool.ts';
import { ONE_SUBJECT, SUBJECT_ARGUMENTS, selectSubject } from './tool-subject.ts';
import type { Workflow } from './workflow.ts';
import { reviewWorkflow } from './workflow.ts';

/** A gate's own options, by their names in snake_case. Each is a flag of its command. */
export type GateOptions = Record<string, GateOption>;

interface GateOption {
  help: string;
  /** What its value is, such as `seat`. A switch has none. */
  value?: string;
  /** Its description for agents. Without one, only the user can give it. */
  forAgents?: string;
}

export type GivenOptions<Options extends GateOptions> = {
  [Name in keyof Options]?: Options[Name] extends { value: string } ? string : boolean;
};

/** What a command or an agent asks of any gate. */
export interface GateRequest extends ContextOptions {
  /** Without one, the branch. */
  selection?: Selection | null;
  /** The caller's words on the subject. */
  request?: string;
  ci?: boolean;
  acceptNewWaivers?: boolean;
}

export interface PlannedReview {
  plan: ReviewPlan;
  context: RunContext;
}

/** One review of a subject, under the rules of that subject's base, whose outcome is the exit code. */
export interface Gate<Options extends GateOptions = GateOptions> {
  /** For agents: what it does, in a sentence. */
  description: string;
  options: Options;
  /** What `--mode ci` does, in a few words. */
  ci: string;
  /** What it prints unless told. */
  format?: Format;
  /** Follows from its procedure. */
  proves?: boolean;
  examples: string[];
  plan(request: GateRequest, given: GivenOptions<Options>): Promise<PlannedReview>;
}

/** All of the workflow of a gate: its command, its tool, resuming and triage. */
export function gateWorkflow<Options extends GateOptions>(procedure: Procedure, gate: Gate<Options>): Workflow {
  return {
    ...reviewWorkflow(procedure),
    gate: { ...gate, proves: !procedure.skipsProofs },
    tool: gateTool(procedure.name, gate),
  };
}

/** Freezes the subject and plans its review. */
export async function planGate<Input, Terms, T extends Answer>(
  kind: ReviewKind<Input, Terms, T>,
  input: Input,
  { selection, request = '', ci, acceptNewWaivers, ...options }: GateRequest,
): Promise<PlannedReview> {
  const { folders } = options;
  const target = await resolveGateTarget(selection ?? { kind: 'branch' }, folders);
  // Outside a repository there is no change that could loosen the rules.
  const context = await openContext({ ...options, revision: folders.repository ? target.rulesRevision : undefined });
  const subject = await freezeSubject(target, { folders, config: context.project.config });
  return { plan: await planReview(kind, { subject, request, input, ci, acceptNewWaivers }, context), context };
}

function gateTool(name: string, gate: Gate): Tool {
  const own = Object.entries(gate.options).flatMap(([key, { value, forAgents }]) =>
    forAgents ? [[key, value ? textArgument(forAgents) : z.boolean().describe(forAgents).optional()] as const] : [],
  );
  return defineTool({
    name,
    description: `${gate.description} ${ONE_SUBJECT}; default: the branch.`,
    input: z.strictObject({ ...SUBJECT_ARGUMENTS.shape, ...Object.fromEntries(own) }),
    async call(input, { options }) {
      const given = input as GivenOptions<GateOptions>;
      const { plan, context } = await gate.plan(
        { ...options, selection: selectSubject(input, options.folders) },
        given,
      );
      return startReview(plan, context);
    },
  });
}
