import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import { changedFindings } from '../changed-findings.ts';
import type { RunContext } from '../context.ts';
import type { Stage } from '../events.ts';
import type { Run } from '../run.ts';
import type { Agenda } from './agenda.ts';
import { checkDoneWhen, checkFloor, waiversOf } from './floor.ts';
import type { Procedure } from './kind.ts';
import { citationsOf, mergeStageAnswers } from './merge-answers.ts';
import type { StageRunner } from './stage-runner.ts';

const NO_FILES = { read: (): null => null, paths: (): string[] => [] };

/** A review whose subject is frozen and whose record is open. */
export interface OpenReview {
  run: Run;
  procedure: Procedure;
  agenda: Agenda;
  seats: StageRunner;
  context: RunContext;
}

/** Every review goes this way, from wherever its record stands: subject → seats → findings → decision → record. */
export async function review(open: OpenReview, signal: AbortSignal): Promise<void> {
  const { run, procedure, agenda, seats, context } = open;

  await checkFloor(run, procedure, context);
  const commands = checkDoneWhen(run, context, signal);
  // It is awaited below, unless something else fails first.
  commands.catch(() => {});

  for (const stage of agenda.stages(signal)) {
    if (procedure.waitsForChecks?.(stage)) await commands;
    await seats.ask(stage, signal);
    if (!signal.aborted) await recordFindings(open, stage);
  }
  await commands;
  if (signal.aborted) return run.emit({ type: 'ended', how: 'interrupted' });

  run.emit({ type: 'decided', decision: procedure.decide(run.state) });
  await procedure.onDecided?.(run, context);
  run.emit({ type: 'ended', how: 'finished' });
}

/** Checks the quotes in a stage's answers, merges those into the findings and applies the waivers. That ends the stage. */
async function recordFindings({ run, procedure, seats, context }: OpenReview, stage: Stage): Promise<void> {
  const files = (await seats.workspace()) ?? NO_FILES;
  const [waivers, checker] = await Promise.all([
    waiversOf(run.state, context),
    createMaskedChecker(run.state.subject, files, citationsOf(run.state)),
  ]);
  const merged = mergeStageAnswers(run.state, checker, procedure.isChairmans?.(stage) ?? false);
  run.emit({ type: 'stage-ended', findings: changedFindings(run.state, merged, waivers) });
}
