import type { Command } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { unfinishedStage } from '../../engine/review/refusals.ts';
import { readRun } from '../../engine/store/store.ts';
import { isReview } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { linesText } from '../../report/inert.ts';
import { dotted } from '../../report/words/run.ts';
import { findChangeSince } from '../../subject/changed-since.ts';
import { loadWorkflow } from '../../workflows/registry.ts';
import { compositeOf, ownerOf, pickRun, positionOf } from '../../workflows/stored-runs.ts';
import { carryOut } from '../carry-out.ts';
import { contextOptionsOf } from '../context-options.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  type ConfigFlags,
  effortOption,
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
    .addOption(effortOption())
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
  const run = await ownerOf(folders, pickRun(folders, id ?? null));
  await requireOwnFormats(folders, run, flags);
  const changed = isReview(folders, run.id) ? await findChangeSince(readRun(folders, run.id).state, folders) : null;
  if (id === undefined) await requireResumable(folders, run, changed);
  if (changed !== null)
    process.stderr.write(linesText([`Run ${run.id} is about the files as they were: ${changed} has changed since.`]));
  const budget = flags.maxTokens === undefined ? {} : { max_tokens: flags.maxTokens };
  await carryOut(
    await (await loadWorkflow(run.kind)).resume(run.id, { ...options, flags: { ...options.flags, ...budget } }),
    flags,
  );
}

/** The run that the user means may have been killed before it stored anything, so an older one must not answer for it. */
async function requireResumable(folders: Folders, run: RunSummary, changed: string | null): Promise<void> {
  const latest = `The latest stored run, ${run.id} (${dotted([run.preset ?? run.kind, oneLine(run.subject, 60)])}),`;
  if (changed !== null) {
    throw new CouncilError(
      `${latest} is not about today's files: ${changed} has changed since.`,
      `Start the review again. \`council resume ${run.id}\` goes on with the files as they were.`,
    );
  }
  if ((await positionOf(folders, run)).outcome !== 'pass' || (await lostASeat(folders, run))) return;
  throw new CouncilError(
    `${latest} has finished, so there is nothing to resume.`,
    `If a later one was killed before it was stored, start it again. \`council open ${run.id}\` opens this one.`,
  );
}

async function lostASeat(folders: Folders, run: RunSummary): Promise<boolean> {
  if (await compositeOf(run)) return false;
  const { state } = readRun(folders, run.id);
  return state.participants.some(({ id, replacedBy }) => replacedBy === null && unfinishedStage(state, id));
}
