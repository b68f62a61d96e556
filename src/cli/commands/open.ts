import { resolve } from 'node:path';
import type { Command } from 'commander';
import { EXIT } from '../../common/errors.ts';
import { type ContextOptions, openContext } from '../../engine/context.ts';
import { readRun } from '../../engine/store/store.ts';
import { openReview } from '../../workflows/open.ts';
import { importResult } from '../../workflows/result-file/import.ts';
import { ownerOf, pickRun, reviewOfRun } from '../../workflows/stored-runs.ts';
import { visitReview } from '../carry-out.ts';
import { contextOptionsOf } from '../context-options.ts';
import { addConfigOptions, addExamples, addOutputOptions, type ConfigFlags, WHICH_RUN } from '../options.ts';
import { checkOutputs, type OutputFlags, printResult } from '../output/result.ts';
import { modeOf } from '../terminal.ts';

export function define(command: Command): void {
  command.argument('[run or file]', `${WHICH_RUN}; or a JSON result, such as one from CI`).action(open);
  addExamples(addConfigOptions(addOutputOptions(command)), [
    'council open                the latest run',
    "council open result.json    a CI job's result, in the checkout of its change",
  ]);
}

async function open(named: string | undefined, flags: ConfigFlags & OutputFlags): Promise<void> {
  checkOutputs(flags);
  const options = await contextOptionsOf(flags);
  const id = await reviewNamed(named, options);
  if (modeOf(flags) !== 'room') return printResult(readRun(options.folders, id), flags);
  await visitReview(await openReview(id, options), flags);
  // Like `show`, it gates nothing.
  process.exitCode = EXIT.pass;
}

async function reviewNamed(named: string | undefined, options: ContextOptions): Promise<string> {
  const { folders } = options;
  // A run's id has only letters and digits.
  if (named !== undefined && /[^0-9a-z]/i.test(named)) {
    const own = { ...folders, outputs: [...(folders.outputs ?? []), resolve(named)] };
    return importResult(named, await openContext({ ...options, folders: own }));
  }
  const run = pickRun(folders, named ?? null);
  // A builder's turns hold no findings.
  return reviewOfRun(folders, run.outcome === 'built' ? await ownerOf(folders, run) : run);
}
