import type { Command } from 'commander';
import { parseSeatRef } from '../../../config/values.ts';
import { openContext, type RunContext } from '../../../engine/context.ts';
import { continuePair } from '../../../workflows/pair/continue.ts';
import { drivePair, openPairContext } from '../../../workflows/pair/session.ts';
import { DEFAULT_ROUNDS, type PairRequest, startPair } from '../../../workflows/pair/start.ts';
import type { CarryOutFlags } from '../../carry-out.ts';
import { carryOut } from '../../carry-out.ts';
import { contextOptionsOf } from '../../context-options.ts';
import type { ProofFlags } from '../../options.ts';
import {
  addConfigOptions,
  addExamples,
  addProofOptions,
  type ConfigFlags,
  effortOption,
  modeOption,
  wholeNumber,
} from '../../options.ts';
import { addStepOutput } from '../../output/print.ts';
import { modeOf } from '../../terminal.ts';

interface DriveFlags extends ConfigFlags, ProofFlags, CarryOutFlags {
  impl?: string;
  review?: string;
  maxRounds?: number;
}

export function defineDriving(pair: Command): void {
  const add = (name: string, summary: string, examples: string[]): Command =>
    addExamples(addStepOutput(addConfigOptions(pair.command(name).description(summary))), examples).addOption(
      modeOption(),
    );

  addStartOptions(
    add('start', 'set an implementer and a reviewer to work on a task', [
      'council pair start "Add a --json flag to the export command"',
      'council pair start "$(cat task.md)" --impl codex --review claude:opus --format json',
    ]),
  )
    .argument('<task>', 'what to build; the lines of a list become its numbered items')
    .action((task: string, flags: DriveFlags) =>
      drive(flags, undefined, (context) => startPair(context, { ...requestOf(flags), task })),
    );

  add('resume', 'carry on a pair that was interrupted, or whose seat failed', ['council pair resume'])
    .argument('[run]', "a pair's id or the start of it (default: the latest)")
    .action((run: string | undefined, flags: DriveFlags) => drive(flags, run ?? null, async () => run ?? null));

  addStartOptions(
    add('continue', 'start a new pair from what an old one left', ['council pair continue mf3k2a "Also cover CSV"']),
  )
    .argument('[old]', "the old pair's id or the start of it (default: the latest)")
    .argument('[more]', 'words to add to its task')
    .action((old: string | undefined, task: string | undefined, flags: DriveFlags) =>
      drive(flags, old ?? null, (context) => continuePair(context, old ?? null, { ...requestOf(flags), task })),
    );
}

function addStartOptions(command: Command): Command {
  return addProofOptions(command)
    .addOption(effortOption())
    .option('--impl <seat[:model]>', 'the implementer (default: from the routing matrix)')
    .option('--review <seat[:model]>', 'the reviewer (default: from the routing matrix)')
    .option('--max-rounds <number>', `the most turns for the implementer (default: ${DEFAULT_ROUNDS})`, wholeNumber);
}

function requestOf({ impl, review, maxRounds }: DriveFlags): Omit<PairRequest, 'task'> {
  return {
    impl: impl === undefined ? undefined : parseSeatRef(impl),
    review: review === undefined ? undefined : parseSeatRef(review),
    maxRounds,
  };
}

/** `from` names a stored pair to go on from. `open` gives the pair to drive. */
async function drive(
  flags: DriveFlags,
  from: string | null | undefined,
  open: (context: RunContext) => Promise<string | null>,
): Promise<void> {
  modeOf(flags);
  const options = await contextOptionsOf(flags);
  const context = await (from === undefined ? openContext(options) : openPairContext(from, options));
  await carryOut(drivePair(context, await open(context)), flags);
}
