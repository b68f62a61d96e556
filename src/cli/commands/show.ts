import type { Command } from 'commander';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import { findWorkflow } from '../../record/runs.ts';
import { addConfigOptions, addExamples, addOutputOptions, WHICH_RUN } from '../options.ts';
import { checkOutputs, type OutputFlags, printResult } from '../output/result.ts';

export function define(command: Command): void {
  addConfigOptions(addOutputOptions(command))
    .argument('[run]', WHICH_RUN)
    .action(async (id: string | undefined, flags: OutputFlags) => {
      checkOutputs(flags);
      const folders = await findFolders();
      const workflow = findWorkflow(folders, id ?? null);
      if (workflow) await (await import('../show-workflow.ts')).showWorkflow(folders, workflow, flags);
      else await printResult(await readRun(folders, id ?? null), flags);
    });
  addExamples(command, ['council show', 'council show mz3k9x --format json', 'council show --output review.md']);
}
