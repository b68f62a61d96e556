import { Argument, type Command } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { checkName } from '../../config/presets/routing.ts';
import { DEMO_REQUEST, openDemo } from '../../demo/councils.ts';
import { BUILDS, readDebates } from '../../seats/scripted/scripts.ts';
import { carryOut, visitRoom } from '../carry-out.ts';
import { addConfigOptions, addExamples, addOutputOptions, modeOption } from '../options.ts';
import { reviewFormatIn } from '../output/print.ts';
import { checkOutputs, type OutputFlags } from '../output/result.ts';
import type { RoomWindow } from '../room.ts';
import { type Mode, modeOf } from '../terminal.ts';

interface DemoFlags extends OutputFlags {
  mode?: Mode;
  keep?: string;
  preset?: string;
}

type Build = (typeof BUILDS)[number];

const READABLE_PACE_MS = 28;

export function define(command: Command): void {
  command
    .addArgument(new Argument('[workflow]', 'watch a builder and its reviewer, in place of a council').choices(BUILDS))
    .option('--preset <name>', "play this preset's debate (default: code-review)")
    .option('--keep <folder>', 'make the sample repository here and keep its record, to try other commands on it')
    .addOption(modeOption('is a gate that exits 1 on a fail'));
  addConfigOptions(addOutputOptions(command));
  addExamples(command, [
    'council demo',
    'council demo --preset planning',
    'council demo pair',
    'council demo --keep shop && cd shop && council show',
  ]);
  command.action((build: Build | undefined, flags: DemoFlags) => (build ? playBuild(build, flags) : playDemo(flags)));
}

/** `preface` is printed before the demo or, since the room would cover it, after that. */
export async function playDemo(flags: DemoFlags, preface?: string, window?: RoomWindow): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const preset = flags.preset === undefined ? null : checkName(flags.preset, [...readDebates().keys()]);
  if (preface && !window) process.stdout.write(`${preface}\n\n`);
  const councils = await openDemo({ keepIn: flags.keep, pace: paceOf(mode), prove: true });
  const session = await councils.convene(DEMO_REQUEST, preset);
  if (mode !== 'room') return carryOut(session, flags, mode === 'ci');
  if (preface) session.run.emit({ type: 'notice', text: 'No seat is installed. Quit to see how to add one.' });
  await visitRoom({ councils, session, request: null, preset: null }, flags, window);
  if (preface) process.stdout.write(`\n${preface}\n`);
}

async function playBuild(build: Build, flags: DemoFlags): Promise<void> {
  checkOutputs(flags);
  const format = reviewFormatIn(flags);
  const unfit =
    (flags.preset !== undefined && '--preset') ||
    (flags.mode === 'ci' && '--mode ci') ||
    (format && `The format ${format}`);
  if (unfit)
    throw new CouncilError(`${unfit} is for a council, and not for \`demo ${build}\`.`, 'Leave one of them out.');
  const { startDemoPair, startDemoPhases } = await import('../../demo/builds.ts');
  const start = build === 'pair' ? startDemoPair : startDemoPhases;
  await carryOut(await start({ keepIn: flags.keep, pace: paceOf(modeOf(flags)) }), flags);
  if (flags.keep === undefined)
    process.stderr.write(`\nThe sample is not kept. To go on in it, use \`council demo ${build} --keep FOLDER\`.\n`);
}

function paceOf(mode: Mode): number {
  return mode === 'room' ? READABLE_PACE_MS : 0;
}
