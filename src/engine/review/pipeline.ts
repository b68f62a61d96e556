import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import { changedFindings } from '../changed-findings.ts';
import type { RunContext } from '../context.ts';
import type { Stage } from '../events.ts';
import { ProofRunner } from '../proofs/proof-runner.ts';
import type { Run } from '../run.ts';
import { inOrder } from '../triage/order.ts';
import type { Agenda } from './agenda.ts';
import { checkDoneWhen, checkFloor, waiversOf } from './floor.ts';
import type { Procedure } from './kind.ts';
import { answersToMerge, citationsOf, mergeStageAnswers } from './merge-answers.ts';
import type { StageRunner } from './stage-runner.ts';

const NO_FILES = { read: (): null => null, paths: (): string[] => [] };

/** A review whose subject is frozen and whose record is open. */
export interface OpenReview {
  run: Run;
  procedure: Procedure;
  agenda: Agenda;
  seats: StageRunner;
  proofs: ProofRunner;
  context: RunContext;
}

/** Every review goes this way, from wherever its record stands: subject → seats → findings → decision → record. */
export async function review(open: OpenReview, signal: AbortSignal): Promise<void> {
  const { run, procedure, agenda, seats, proofs, context } = open;

  await checkFloor(run, procedure, context);
  const commands = checkDoneWhen(run, context, signal);
  // It is awaited below, unless something else fails first.
  commands.catch(() => {});
  await proofs.catchUp();

  for (const stage of agenda.stages(signal)) {
    if (procedure.waitsForChecks?.(stage)) await commands;
    await Promise.all([seats.ask(stage, signal), proofs.tryFixes()]);
    if (!signal.aborted) await recordFindings(open, stage, signal);
  }
  await Promise.all([commands, proofs.tryFixes()]);
  if (signal.aborted) return run.emit({ type: 'ended', how: 'interrupted' });

  run.emit({ type: 'decided', decision: procedure.decide(run.state) });
  await procedure.onDecided?.(run, context);
  run.emit({ type: 'ended', how: 'finished' });
}

/** Checks the quotes and scripts in a stage's answers, merges those into the findings and applies the waivers. That ends the stage. */
async function recordFindings(
  { run, procedure, seats, proofs, context }: OpenReview,
  stage: Stage,
  signal: AbortSignal,
): Promise<void> {
  const lookUp = await proofs.resultsOf(answersToMerge(run.state));
  if (signal.aborted) return;
  const files = (await seats.workspace()) ?? NO_FILES;
  const checker = await createMaskedChecker(run.state.subject, files, citationsOf(run.state));
  await inOrder(run, async () => {
    const waivers = await waiversOf(run.state, context);
    const merged = mergeStageAnswers(run.state, checker, lookUp, procedure.isChairmans?.(stage) ?? false);
    run.emit({ type: 'stage-ended', findings: changedFindings(run.state, merged, waivers) });
  });
}
