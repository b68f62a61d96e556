import type { Command } from 'commander';
import { findPlace } from '../../config/place.ts';
import { readRun } from '../../engine/store.ts';
import { addConfigOptions, addExamples, addOutputOptions } from '../options.ts';
import { checkOutputs, type OutputFlags, printResult } from '../output.ts';

export function define(command: Command): void {
  addConfigOptions(addOutputOptions(command))
    .argument('[run]', "a run's id or the start of it (default: the latest)")
    .action(async (id: string | undefined, flags: OutputFlags) => {
      checkOutputs(flags);
      await printResult(await readRun(await findPlace(), id ?? null), flags);
    });
  addExamples(command, ['council show', 'council show mz3k9x --format json', 'council show --output review.md']);
}
