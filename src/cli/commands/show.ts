import type { Command } from 'commander';
import { realWorld } from '../../common/world.ts';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import { isReview } from '../../record/runs.ts';
import { loadWorkflow } from '../../workflows/registry.ts';
import { isInner, ownerOf, pickRun } from '../../workflows/stored-runs.ts';
import { addConfigOptions, addExamples, addOutputOptions, WHICH_RUN } from '../options.ts';
import { checkOutputs, type OutputFlags, printResult, printStanding, requireOwnFormats } from '../output/result.ts';

export function define(command: Command): void {
  addConfigOptions(addOutputOptions(command)).argument('[run]', WHICH_RUN).action(show);
  addExamples(command, ['council show', 'council show mz3k9x --format json', 'council show --output review.md']);
}

async function show(id: string | undefined, flags: OutputFlags): Promise<void> {
  checkOutputs(flags);
  const folders = await findFolders();
  const named = pickRun(folders, id ?? null);
  // A builder's turns say little by themselves.
  const run = named.outcome === 'built' ? ownerOf(folders, named) : named;
  const workflow = await loadWorkflow(run.kind);
  if (isReview(folders, run.id) || !workflow.describe) {
    const review = isInner(run) ? null : await workflow.reviewOf?.(run.id, folders);
    return printResult(readRun(folders, review ?? run.id), flags);
  }
  await requireOwnFormats(folders, run, flags);
  await printStanding(await workflow.describe(run.id, { folders, world: realWorld }), flags);
}
