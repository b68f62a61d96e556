import type { Command } from 'commander';
import { Option } from 'commander';
import { CouncilError } from '../common/errors.ts';
import { startReview } from '../engine/review/runner.ts';
import { readAdr } from '../engine/triage/adr.ts';
import { requireReason } from '../engine/triage/apply.ts';
import type { Gate, GateOptions, GivenOptions } from '../workflows/gate.ts';
import type { Workflow } from '../workflows/workflow.ts';
import type { CarryOutFlags } from './carry-out.ts';
import { carryOut } from './carry-out.ts';
import type { ConfigFlags, ProofFlags, SubjectFlags } from './options.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  addProofOptions,
  addSubjectOptions,
  adrOption,
  type EffortFlag,
  effortOption,
  modeOption,
  newWaiversOption,
  runSettings,
} from './options.ts';
import { outputFiles } from './output/files.ts';
import { checkOutputs, findFoldersFor } from './output/result.ts';
import { selectionOf, subjectSettings } from './selection.ts';
import { modeOf } from './terminal.ts';

interface GateFlags extends ConfigFlags, SubjectFlags, ProofFlags, EffortFlag, CarryOutFlags {
  acceptNewWaivers?: boolean;
}

/** The command of a workflow that is one review: the options of every gate, and the gate's own. */
export function defineGate(command: Command, { gate }: Workflow): void {
  if (!gate) throw new Error(`The workflow ${command.name()} has neither a gate nor a command of its own.`);
  const own = Object.entries(gate.options).map(([name, { value, help }]) => {
    const option = new Option(`--${name.replaceAll('_', '-')}${value ? ` <${value}>` : ''}`, help);
    command.addOption(option);
    return [name, option.attributeName()] as const;
  });
  command
    .addOption(effortOption())
    .addOption(modeOption(gate.ci))
    .option('--override <reason>', 'let this exact subject pass, with the reason on record')
    .addOption(adrOption())
    .addOption(newWaiversOption());
  if (gate.proves) addProofOptions(command);
  addConfigOptions(addOutputOptions(addSubjectOptions(command), gate.format));
  addExamples(command, gate.examples).action((flags: GateFlags) =>
    runGate(gate, flags, Object.fromEntries(own.map(([name, attribute]) => [name, command.getOptionValue(attribute)]))),
  );
}

async function runGate(gate: Gate, flags: GateFlags, given: GivenOptions<GateOptions>): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const [folders, selection] = await Promise.all([findFoldersFor(flags), selectionOf(flags, 'ignore')]);
  if (flags.override !== undefined) await Promise.all([requireReason(flags.override), readAdr(folders, flags.adr)]);
  else if (flags.adr !== undefined) throw new CouncilError('--adr backs an override.', 'Add --override "reason".');
  const { config: configFile, trust, acceptNewWaivers } = flags;
  const request = {
    folders,
    selection,
    configFile,
    trust,
    acceptNewWaivers,
    ci: mode === 'ci',
    flags: { ...subjectSettings(flags), ...runSettings(flags) },
  };
  const { plan, context } = await gate.plan(request, given);
  // The files get their formats first, so that the gate's usual one does not make review.md JSON Lines.
  const output = outputFiles(flags).map(({ format, path }) => `${format}=${path}`);
  const format = flags.format ?? (mode === 'room' ? undefined : gate.format);
  await carryOut(await startReview(plan, context), { ...flags, mode, format, output });
}
