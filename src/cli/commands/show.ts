import type { Command } from 'commander';
import { realWorld } from '../../common/world.ts';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import { resultOf } from '../../report/result/result.ts';
import { compositeOf, ownerOf, pickRun } from '../../workflows/stored-runs.ts';
import { addConfigOptions, addExamples, addOutputOptions, WHICH_RUN } from '../options.ts';
import { checkOutputs, type OutputFlags, printReport, printResult, requireOwnFormats } from '../output/result.ts';

export function define(command: Command): void {
  addConfigOptions(addOutputOptions(command)).argument('[run]', WHICH_RUN).action(show);
  addExamples(command, ['council show', 'council show mz3k9x --format json', 'council show --output review.md']);
}

async function show(id: string | undefined, flags: OutputFlags): Promise<void> {
  checkOutputs(flags);
  const folders = await findFolders();
  const named = pickRun(folders, id ?? null);
  // A builder's turns say little by themselves.
  const run = named.outcome === 'built' ? await ownerOf(folders, named) : named;
  const composite = await compositeOf(run);
  if (!composite) return printResult(readRun(folders, run.id), flags);
  await requireOwnFormats(folders, run, flags);
  const report = await composite.report(run.id, { folders, world: realWorld });
  // Scripts read the JSON of whatever was reviewed last, be it a patch, in one shape.
  await printReport(report.review ? { ...report, json: resultOf(report.review.state) } : report, flags);
}
