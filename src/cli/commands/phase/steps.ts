import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { findFolders } from '../../../config/folders.ts';
import { parseSeatRef } from '../../../config/values.ts';
import { openContext, type RunContext } from '../../../engine/context.ts';
import { onShutdown } from '../../../process/shutdown.ts';
import { whoActs } from '../../../record/identity.ts';
import { disarm } from '../../../report/inert.ts';
import { briefingLines, decisionLines, planLines, statusLines } from '../../../report/phase.ts';
import { printProgress } from '../../../report/progress.ts';
import { readInput } from '../../../subject/stdin.ts';
import { beginPhase } from '../../../workflows/phase/begin.ts';
import { closePhases } from '../../../workflows/phase/close.ts';
import { initPhases } from '../../../workflows/phase/init.ts';
import { type RunChoice, readPhaseState } from '../../../workflows/phase/ledger.ts';
import { exitCodeOfDecision, type StatusResult } from '../../../workflows/phase/results.ts';
import { resumePhases, resumeRefusal } from '../../../workflows/phase/resume.ts';
import type { TurnWatch } from '../../../workflows/phase/review.ts';
import { phaseStatus } from '../../../workflows/phase/status.ts';
import { submitPhase } from '../../../workflows/phase/submit.ts';
import { confirm } from '../../confirm.ts';
import type { ConfigFlags } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

type Flags = ConfigFlags & FormatFlag & RunChoice;

export interface CharterFlags extends ConfigFlags {
  plan: string;
  profile?: string;
  builder?: string;
  reviewer?: string;
}

interface ResumeFlags extends Flags {
  reason: string;
  accept?: boolean;
  amend?: boolean;
  plan?: string;
  reviewer?: string;
  operator?: string;
}

interface CloseFlags extends Flags {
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

export async function init(flags: CharterFlags & FormatFlag): Promise<void> {
  const result = await startRun(flags);
  print(flags, result, () => planLines(result));
}

export async function begin(flags: Flags): Promise<void> {
  const result = await beginPhase(await contextOfRun(flags), { runId: flags.runId, ...watchAloud() });
  print(flags, result, () => briefingLines(result));
}

export async function submit(flags: Flags & { packet: string }): Promise<void> {
  const context = await contextOfRun(flags);
  const packet = (await readInput(flags.packet)).toString();
  const packetFile = flags.packet === '-' ? undefined : flags.packet;
  const result = await submitPhase(context, { runId: flags.runId, packet, packetFile, ...watchAloud() });
  print(flags, result, () => decisionLines(result));
  process.exitCode = exitCodeOfDecision(result);
}

export async function status(flags: Flags): Promise<void> {
  const result = await phaseStatus(await contextOfRun(flags), flags);
  print(flags, result, () => statusLines(result));
}

export async function resume(flags: ResumeFlags): Promise<void> {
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

export async function startRun({ plan, profile, config, trust, ...seats }: CharterFlags): Promise<StatusResult> {
  const [builder, reviewer] = [seats.builder, seats.reviewer].map((name) =>
    name === undefined ? undefined : parseSeatRef(name),
  );
  const context = await openContext({ folders: await findFolders(), configFile: config, trust });
  return initPhases(context, { plan, profile, builder, reviewer, askTrust });
}

/** A run keeps the `--config` file that it was started with. */
export async function contextOfRun({ config, trust, runId }: ConfigFlags & RunChoice): Promise<RunContext> {
  const folders = await findFolders();
  const { configFile } = await readPhaseState(folders, { runId });
  return openContext({ folders, configFile: config ?? configFile ?? undefined, trust });
}

/** Progress on stderr, and a signal that ends the step with the command. */
export function watchAloud(): TurnWatch & { signal: AbortSignal } {
  const stop = new AbortController();
  let unfollow = (): void => {};
  onShutdown(() => {
    stop.abort();
    unfollow();
  });
  return {
    signal: stop.signal,
    onActivity: (activity) => process.stderr.write(`${disarm(`… ${oneLine(activity, 160)}`)}\n`),
    onRun(run) {
      unfollow();
      unfollow = printProgress(run, process.stderr);
    },
  };
}

function askTrust(commands: string): Promise<boolean> {
  return confirm(`The gate will run these commands, outside any sandbox:\n${commands}\nTrust them in this repository?`);
}
