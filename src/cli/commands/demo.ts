import type { Command } from 'commander';
import { DEMO_REQUEST, openDemo } from '../../demo/councils.ts';
import { carryOut, visitRoom } from '../carry-out.ts';
import { addConfigOptions, addExamples, addOutputOptions, modeOption } from '../options.ts';
import { checkOutputs, type OutputFlags } from '../output/result.ts';
import type { RoomWindow } from '../room.ts';
import { type Mode, modeOf } from '../terminal.ts';

interface DemoFlags extends OutputFlags {
  mode?: Mode;
  keep?: string;
}

const READABLE_PACE_MS = 28;

export function define(command: Command): void {
  command
    .option('--keep <folder>', 'make the sample repository here and keep its record, to try other commands on it')
    .addOption(modeOption('is a gate that exits 1 on a fail'));
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council demo', 'council demo --keep shop && cd shop && council show']);
  command.action((flags: DemoFlags) => playDemo(flags));
}

/** `preface` is printed before the demo or, since the room would cover it, after that. */
export async function playDemo(flags: DemoFlags, preface?: string, window?: RoomWindow): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  if (preface && !window) process.stdout.write(`${preface}\n\n`);
  const councils = await openDemo({ keepIn: flags.keep, pace: mode === 'room' ? READABLE_PACE_MS : 0, prove: true });
  const session = await councils.convene(DEMO_REQUEST, null);
  if (mode !== 'room') return carryOut(session, flags, mode === 'ci');
  if (preface) session.run.emit({ type: 'notice', text: 'No seat is installed. Quit to see how to add one.' });
  await visitRoom({ councils, session, request: null, preset: null }, flags, window);
  if (preface) process.stdout.write(`\n${preface}\n`);
}
