import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { parseSeatRef } from '../../../config/values.ts';
import { openContext, type RunContext } from '../../../engine/context.ts';
import { whoActs } from '../../../record/identity.ts';
import { linesText } from '../../../report/inert.ts';
import { newsPrinter } from '../../../report/progress.ts';
import { readInput } from '../../../subject/stdin.ts';
import { beginPhase } from '../../../workflows/phase/begin.ts';
import { closePhases } from '../../../workflows/phase/close.ts';
import { initPhases } from '../../../workflows/phase/init.ts';
import { exitCodeOfDecision, type StatusResult } from '../../../workflows/phase/results.ts';
import { resumePhases, resumeRefusal } from '../../../workflows/phase/resume.ts';
import type { TurnObserver } from '../../../workflows/phase/review.ts';
import { observerOf } from '../../../workflows/phase/review.ts';
import { PhaseSession } from '../../../workflows/phase/session.ts';
import { phaseStatus } from '../../../workflows/phase/status.ts';
import { openPhaseContext, type RunChoice, readPhaseState } from '../../../workflows/phase/store.ts';
import { submitPhase } from '../../../workflows/phase/submit.ts';
import { briefingLines, decisionLines, planLines, statusLines } from '../../../workflows/phase/text.ts';
import type { CarryOutFlags } from '../../carry-out.ts';
import { carryOut } from '../../carry-out.ts';
import { confirm } from '../../confirm.ts';
import { contextOptionsOf } from '../../context-options.ts';
import type { ConfigFlags, ProofFlags } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';
import { modeOf } from '../../terminal.ts';

type PhaseStepFlags = ConfigFlags & FormatFlag & RunChoice;

export interface SetupFlags extends ConfigFlags, ProofFlags {
  plan: string;
  profile?: string;
  builder?: string;
  reviewer?: string;
}

interface PhaseResumeFlags extends PhaseStepFlags {
  reason: string;
  accept?: boolean;
  amend?: boolean;
  plan?: string;
  reviewer?: string;
  operator?: string;
}

interface CloseFlags extends PhaseStepFlags {
  reason?: string;
  apply?: boolean;
  merge?: boolean;
  discard?: boolean;
}

const ASKED = {
  retry: 'Allow one more round?',
  accept: 'Pass the phase, with its open targets as carryforwards?',
  amend: 'Load the amended plan?',
};

export async function init(flags: SetupFlags & FormatFlag): Promise<void> {
  const result = await startPhases(flags);
  print(flags, result, () => planLines(result));
}

export async function begin(flags: PhaseStepFlags): Promise<void> {
  const context = await contextOfRun(flags);
  const result = await beginPhase(context, { runId: flags.runId, ...printingObserver(context) });
  print(flags, result, () => briefingLines(result));
}

export async function submit(flags: PhaseStepFlags & { packet: string }): Promise<void> {
  const context = await contextOfRun(flags);
  const packet = (await readInput(flags.packet)).toString();
  const packetFile = flags.packet === '-' ? undefined : flags.packet;
  const result = await submitPhase(context, { runId: flags.runId, packet, packetFile, ...printingObserver(context) });
  print(flags, result, () => decisionLines(result));
  process.exitCode = exitCodeOfDecision(result);
}

export async function status(flags: PhaseStepFlags): Promise<void> {
  const result = await phaseStatus(await contextOfRun(flags), flags);
  print(flags, result, () => statusLines(result));
}

export async function resume(flags: PhaseResumeFlags): Promise<void> {
  const context = await contextOfRun(flags);
  const { runId, reason, plan } = flags;
  const choice = flags.amend || plan ? 'amend' : flags.accept ? 'accept' : 'retry';
  const reviewer = flags.reviewer === undefined ? undefined : parseSeatRef(flags.reviewer);
  const operator = oneLine(flags.operator ?? '');
  const state = await readPhaseState(context.folders, flags);
  const question = `${state.hold ? `HOLD: ${state.hold.rationale}\n` : ''}${ASKED[choice]}`;
  if (!operator && !resumeRefusal(state, { choice, reviewer }) && !(await confirm(question))) {
    throw new CouncilError(
      'Only a person can resume a run, and none confirmed it.',
      'Run this on a terminal and say yes. In a script, name the person who decided with --operator NAME, which is audited.',
    );
  }
  const person = {
    by: operator || (await whoActs(context.folders)),
    confirmed: operator ? 'operator' : 'terminal',
  } as const;
  const result = await resumePhases(context, { runId, choice, reason, plan, reviewer, askTrust, ...person });
  print(flags, result, () => (choice === 'amend' ? planLines(result) : statusLines(result)));
}

export async function close(flags: CloseFlags): Promise<void> {
  const work = (['apply', 'merge', 'discard'] as const).find((name) => flags[name]);
  const result = await closePhases(await contextOfRun(flags), { runId: flags.runId, reason: flags.reason, work });
  print(flags, result, () => statusLines(result));
}

export async function startPhases({ plan, profile, ...flags }: SetupFlags): Promise<StatusResult> {
  const [builder, reviewer] = [flags.builder, flags.reviewer].map((name) =>
    name === undefined ? undefined : parseSeatRef(name),
  );
  const context = await openContext(await contextOptionsOf(flags));
  return initPhases(context, { plan, profile, builder, reviewer, askTrust });
}

export async function contextOfRun(flags: ConfigFlags & RunChoice): Promise<RunContext> {
  return openPhaseContext(await contextOptionsOf(flags), flags);
}

/** Progress on stderr, and a signal that ends the step with the command. */
function printingObserver({ lifetime }: RunContext): TurnObserver {
  const { tell, stop } = newsPrinter(process.stderr);
  lifetime.onEnd(stop);
  return observerOf(tell, lifetime.signal);
}

function askTrust(commands: string): Promise<boolean> {
  return confirm(`The gate will run these commands, outside any sandbox:\n${commands}\nTrust them in this repository?`);
}

interface RunFlags extends Partial<SetupFlags>, RunChoice, CarryOutFlags {}

export async function run({ plan, ...flags }: RunFlags): Promise<void> {
  modeOf(flags);
  if (plan !== undefined) {
    process.stderr.write(linesText(planLines({ ...(await startPhases({ ...flags, plan })), next_command: null })));
  } else if (flags.profile ?? flags.builder ?? flags.reviewer) {
    throw new CouncilError("A run's profile and seats are fixed at its start.", 'Add --plan FILE to start a new run.');
  }
  const session = await PhaseSession.open(await contextOfRun(flags), flags.runId);
  await carryOut(session.proceed(), flags);
}
