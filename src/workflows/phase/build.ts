import * as z from 'zod';
import { createWorktree } from '../../builders/create.ts';
import { literalPattern } from '../../builders/protected-paths.ts';
import type { Worktree } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { answerForm } from '../../engine/answers/form.ts';
import { builderChecks, builderView, chooseBuilder, seatBuilder } from '../../engine/builder.ts';
import { BuilderRun } from '../../engine/builder-run.ts';
import type { SeatChoice } from '../../engine/choose-seats.ts';
import { nameCommands } from '../../engine/command-names.ts';
import type { RunContext } from '../../engine/context.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { describeFailure } from '../../seats/failure.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import type { Guideline } from '../../subject/guidelines/guideline.ts';
import { guidelinesView } from '../../subject/guidelines/guideline.ts';
import { resolveTarget } from '../../subject/target.ts';
import { DISPOSITIONS, fitPacket, GATES, type Packet, PacketError, RESULTS, readPacket, STATUSES } from './packet.ts';
import type { Phase } from './plan/parse.ts';
import { briefingOf } from './results.ts';
import { phaseRules, planView, type TurnObserver } from './review.ts';
import { type PhaseState, progressOf } from './state.ts';
import { checksOf, freezeWork, requireUninterrupted } from './work.ts';

const STAGE = 'build';

const PACKET_FORM = answerForm([], {
  status: z.enum(STATUSES),
  files_touched: z.array(z.string()),
  verification: z.array(z.object({ command: z.string(), result: z.enum(RESULTS) })),
  acceptance_results: z.array(z.string()),
  known_gaps: z.array(z.string()),
  shared_gate_status: z.enum(GATES).nullable(),
  patch_dispositions: z.array(
    z.object({
      target_index: z.int(),
      disposition: z.enum(DISPOSITIONS),
      rebuttal: z.string().nullable(),
      file: z.string().nullable(),
      line: z.int().nullable(),
    }),
  ),
});

export interface BuildOrder {
  state: PhaseState;
  phase: Phase;
  worktree: Worktree;
  builder: SeatChoice;
  /** What was wrong with the form of its last packet. */
  packetProblem: string | null;
}

export function pickBuilder({ builder, reviewer }: PhaseState, context: RunContext): Promise<SeatChoice> {
  return chooseBuilder(builder, context, { reviewer });
}

/** The builder's own checkout, which starts from the user's as it stands. */
export async function openWorktree(state: PhaseState, context: RunContext, signal: AbortSignal): Promise<Worktree> {
  const { folders, project } = context;
  const subject = await freezeSubject(await resolveTarget({ kind: 'uncommitted' }, folders), {
    folders,
    config: project.config,
  });
  const protect = [...state.protectedPaths, ...literalPattern(state.root, state.plan.file)];
  return createWorktree({
    name: `${state.id}-phase`,
    branch: `council/phase-${state.id}`,
    subject,
    folders,
    project,
    protect,
    signal,
  });
}

/** One turn of the builder seat, in a run of its own. Its answer is the packet. */
export async function buildPhase(
  assignment: BuildOrder,
  context: RunContext,
  { signal, onRun }: TurnObserver,
): Promise<{ packet: Packet; builder: SeatRef }> {
  const { state, phase, worktree, builder } = assignment;
  const { outset, targets, bounces } = progressOf(state);
  const subject = await freezeWork(state, outset?.base ?? worktree.start, `${phase.id}: ${phase.title}`, context);
  const request = `Build ${phase.id}: ${phase.title}`;
  const start = { kind: 'phase', request, subject, rules: await phaseRules(subject, context), parent: state.id };
  const building = BuilderRun.start(start, seatBuilder(builder, context.seatRegistry), context);
  const { run } = building;
  let how: 'finished' | 'interrupted' = 'interrupted';
  try {
    onRun?.(run);
    run.emit({ type: 'stage-started', stage: { name: STAGE, round: bounces } });
    const { commands: all } = checksOf(state, phase, context, {});
    const commands = builderChecks({ doneWhen: await nameCommands(all) });
    const toPacket = (answer: unknown): Packet => fitPacket(readPacket(answer), phase, targets);
    const turn = {
      worktree,
      reviewer: state.reviewer,
      stage: STAGE,
      round: bounces,
      form: PACKET_FORM,
      commands,
      prompt: promptOf(assignment, commands, run.state.rules, context),
      check: (answer: unknown) => problemIn(() => toPacket(answer)),
      message: ({ summary }: { summary: string }) => `${phase.title}\n\n${summary}`,
    };
    const built = await building.ask(() => turn, signal);
    requireUninterrupted(signal);
    const { id, seat, model } = building.builder;
    if ('failure' in built) {
      throw new CouncilError(
        `The builder ${id} did not finish (${describeFailure(built.failure)}).`,
        'Its work so far is kept. `council doctor` checks the seat, and `council phase run` carries on.',
        EXIT.inconclusive,
      );
    }
    run.emit({ type: 'stage-ended', findings: [] });
    how = 'finished';
    return { packet: toPacket(built.answer), builder: { seat, model } };
  } finally {
    await building.close(how);
  }
}

function promptOf(
  { state, phase, worktree, packetProblem }: BuildOrder,
  commands: string[],
  house: { guidelines: Guideline[]; lang: string | null },
  { world }: RunContext,
): string {
  const { rules, patch_targets: targets } = briefingOf(state, phase, commands);
  const prior = state.rulings.findLast((ruling) => ruling.phase === phase.id || ruling.nextPhase === phase.id);
  const view = {
    ...planView(state, phase),
    ...builderView({ protectedPaths: [...new Set(worktree.protectedPaths)] }, commands),
    guidelines: guidelinesView(house.guidelines),
    lang: house.lang,
    rules: rules.filter((rule) => !state.profile.rules.includes(rule)),
    prior: prior && { decision: prior.decision, rationale: prior.rationale, next_action: prior.nextAction },
    targets,
    packetProblem,
  };
  return renderPrompt('phase-build', view, world);
}

function problemIn(read: () => Packet): string | null {
  try {
    read();
    return null;
  } catch (error) {
    if (error instanceof PacketError) return error.message;
    throw error;
  }
}
