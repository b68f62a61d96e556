import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { findPlace } from '../../../config/place.ts';
import { parseSeatRef } from '../../../config/values.ts';
import { openVenue, type Venue } from '../../../engine/venue.ts';
import { beginPhase } from '../../../phase/begin.ts';
import { closePhases } from '../../../phase/close.ts';
import { initPhases } from '../../../phase/init.ts';
import { type RunChoice, readPhaseState } from '../../../phase/ledger.ts';
import { exitCodeOfDecision, type StatusResult } from '../../../phase/results.ts';
import { resumePhases, resumeRefusal } from '../../../phase/resume.ts';
import type { TurnWatch } from '../../../phase/review.ts';
import { phaseStatus } from '../../../phase/status.ts';
import { submitPhase } from '../../../phase/submit.ts';
import { onShutdown } from '../../../process/shutdown.ts';
import { whoActs } from '../../../record/identity.ts';
import { disarm } from '../../../report/inert.ts';
import { briefingLines, decisionLines, planLines, statusLines } from '../../../report/phase.ts';
import { printProgress } from '../../../report/progress.ts';
import { readInput } from '../../../subject/stdin.ts';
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
  const result = await beginPhase(await venueOfRun(flags), { runId: flags.runId, ...watchAloud() });
  print(flags, result, () => briefingLines(result));
}

export async function submit(flags: Flags & { packet: string }): Promise<void> {
  const venue = await venueOfRun(flags);
  const packet = (await readInput(flags.packet)).toString();
  const packetFile = flags.packet === '-' ? undefined : flags.packet;
  const result = await submitPhase(venue, { runId: flags.runId, packet, packetFile, ...watchAloud() });
  print(flags, result, () => decisionLines(result));
  process.exitCode = exitCodeOfDecision(result);
}

export async function status(flags: Flags): Promise<void> {
  const result = await phaseStatus(await venueOfRun(flags), flags);
  print(flags, result, () => statusLines(result));
}

export async function resume(flags: ResumeFlags): Promise<void> {
  const venue = await venueOfRun(flags);
  const { runId, reason, plan } = flags;
  const choice = flags.amend || plan ? 'amend' : flags.accept ? 'accept' : 'retry';
  const reviewer = flags.reviewer === undefined ? undefined : parseSeatRef(flags.reviewer);
  const operator = oneLine(flags.operator ?? '');
  const state = await readPhaseState(venue.place, flags);
  const question = `${state.hold ? `HOLD: ${state.hold.rationale}\n` : ''}${ASKED[choice]}`;
  if (!operator && !resumeRefusal(state, { choice, reviewer }) && !(await confirm(question))) {
    throw new CouncilError(
      'Only a person can resume a run, and none confirmed it.',
      'Run this on a terminal and say yes. In a script, name the person who decided with --operator NAME, which is audited.',
    );
  }
  const person = {
    by: operator || (await whoActs(venue.place)),
    confirmed: operator ? 'operator' : 'terminal',
  } as const;
  const result = await resumePhases(venue, { runId, choice, reason, plan, reviewer, askTrust, ...person });
  print(flags, result, () => (choice === 'amend' ? planLines(result) : statusLines(result)));
}

export async function close(flags: CloseFlags): Promise<void> {
  const work = (['apply', 'merge', 'discard'] as const).find((name) => flags[name]);
  const result = await closePhases(await venueOfRun(flags), { runId: flags.runId, reason: flags.reason, work });
  print(flags, result, () => statusLines(result));
}

export async function startRun({ plan, profile, config, trust, ...seats }: CharterFlags): Promise<StatusResult> {
  const [builder, reviewer] = [seats.builder, seats.reviewer].map((name) =>
    name === undefined ? undefined : parseSeatRef(name),
  );
  const venue = await openVenue({ place: await findPlace(), configFile: config, trust });
  return initPhases(venue, { plan, profile, builder, reviewer, askTrust });
}

/** A run keeps the `--config` file that it was started with. */
export async function venueOfRun({ config, trust, runId }: ConfigFlags & RunChoice): Promise<Venue> {
  const place = await findPlace();
  const { configFile } = await readPhaseState(place, { runId });
  return openVenue({ place, configFile: config ?? configFile ?? undefined, trust });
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
