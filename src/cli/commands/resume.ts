import type { Command } from 'commander';
import { loadWorkflow } from '../../workflows/registry.ts';
import { ownerOf, pickRun } from '../../workflows/stored-runs.ts';
import { carryOut } from '../carry-out.ts';
import { contextOptionsOf } from '../context-options.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  type ConfigFlags,
  modeOption,
  WHICH_RUN,
  wholeNumber,
} from '../options.ts';
import { checkOutputs, type OutputFlags, requireOwnFormats } from '../output/result.ts';
import { type Mode, modeOf } from '../terminal.ts';

interface ResumeFlags extends ConfigFlags, OutputFlags {
  mode?: Mode;
  maxTokens?: number;
}

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .addOption(modeOption())
    .option('--max-tokens <number>', 'start no further turn once the whole run has used this many', wholeNumber);
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council resume', 'council resume --format json']);
  command.action(resume);
}

async function resume(id: string | undefined, flags: ResumeFlags): Promise<void> {
  checkOutputs(flags);
  modeOf(flags);
  const options = await contextOptionsOf(flags);
  const { folders } = options;
  const run = ownerOf(folders, pickRun(folders, id ?? null));
  const workflow = await loadWorkflow(run.kind);
  if (workflow.describe) await requireOwnFormats(folders, run, flags);
  const budget = flags.maxTokens === undefined ? {} : { max_tokens: flags.maxTokens };
  await carryOut(await workflow.resume(run.id, { ...options, flags: budget }), flags);
}
