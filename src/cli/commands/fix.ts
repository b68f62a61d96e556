import { type Command, Option } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { createPathTest } from '../../common/globs.ts';
import { count, listOf, oneLine } from '../../common/text.ts';
import { realWorld } from '../../common/world.ts';
import { seatRefOrNull } from '../../config/config.ts';
import type { ContextOptions } from '../../engine/context.ts';
import { resolvePaths, unmatchedPaths } from '../../subject/narrowing.ts';
import { discardFix, fixWorktree, PART_UNREVIEWED, type Patch, patchOf } from '../../workflows/fix/patch.ts';
import { findSource, findWaiting } from '../../workflows/fix/stored.ts';
import { fixRun } from '../../workflows/fix/workflow.ts';
import { carryOut } from '../carry-out.ts';
import { confirm } from '../confirm.ts';
import { contextOptionsOf } from '../context-options.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  type ConfigFlags,
  collect,
  effortOption,
  findingId,
  WHICH_RUN,
} from '../options.ts';
import { print, reviewFormatIn } from '../output/print.ts';
import type { OutputFlags } from '../output/result.ts';
import { checkOutputs } from '../output/result.ts';

interface FixFlags extends ConfigFlags, OutputFlags {
  finding?: string[];
  builder?: string;
  apply?: boolean;
  path?: string[];
  discard?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .option('--finding <id>', 'fix this one; repeats (default: the accepted ones, or else all that count)', collect)
    .option('--builder <seat>', 'who edits the files (default: `builder` of the configuration, else a seat that can)')
    .addOption(effortOption())
    .addOption(new Option('--apply', 'bring the patch that is waiting into your files').conflicts('discard'))
    .option(
      '--path <path>',
      'with --apply: only this file, folder or glob, and the rest keeps waiting; repeats',
      collect,
    )
    .option('--discard', 'throw away the patch that is waiting');
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council fix', 'council fix --finding F2 --builder codex', 'council fix --apply']);
  command.action(async (id: string | undefined, flags: FixFlags) => {
    checkOutputs(flags);
    if (flags.path && !flags.apply)
      throw new CouncilError(
        '--path chooses the files of a patch to apply.',
        'Add --apply, or name findings with --finding.',
      );
    const options = await contextOptionsOf(flags);
    await (flags.apply || flags.discard ? settle : build)(id ?? null, options, flags);
  });
}

async function build(id: string | null, options: ContextOptions, flags: FixFlags): Promise<void> {
  const findings = flags.finding?.flatMap((list) => list.split(',').map(findingId));
  const source = await findSource(options.folders, id);
  const fix = await fixRun(source, options, { builder: seatRefOrNull(flags.builder), findings });
  await carryOut(fix, { ...flags, mode: 'plain' });
  if (!fix.review || fix.wasInterrupted || (flags.format ?? 'text') !== 'text') return;
  if (await confirm('Apply this patch to your files?')) await apply(fix.review.patch, source.state.id, {});
}

async function settle(named: string | null, { folders }: ContextOptions, flags: FixFlags): Promise<void> {
  const other = reviewFormatIn(flags);
  if (other) {
    throw new CouncilError(
      `What --apply and --discard did is written as text, Markdown or JSON, and ${other} is for a review.`,
      `\`council show --format ${other}\` prints the review of the patch.`,
    );
  }
  const { id } = (await findSource(folders, named ?? findWaiting(folders))).state;
  const worktree = fixWorktree(folders, id);
  if (worktree && flags.discard) {
    await discardFix(worktree, id, folders);
    return print(flags, { run: id, discarded: true }, () => ["Discarded the builder's work."]);
  }
  const patch = worktree && (await patchOf(worktree, id, { folders, world: realWorld }));
  if (!patch) throw new CouncilError(`No patch is waiting for run ${id}.`, '`council fix` makes one and shows it.');
  await apply(patch, id, flags, choosePaths(patch, resolvePaths(flags.path ?? [], folders)));
}

function choosePaths({ waiting }: Patch, paths: string[]): string[] | undefined {
  const [unmatched] = unmatchedPaths(paths, waiting);
  if (unmatched !== undefined)
    throw new CouncilError(
      `No file of the patch waits in ${oneLine(unmatched)}.`,
      `These do: ${oneLine(waiting.join(', '), 600)}.`,
    );
  const isWithin = createPathTest(paths);
  return paths.length > 0 ? waiting.filter((name) => isWithin(name)) : undefined;
}

async function apply(patch: Patch, run: string, flags: OutputFlags, paths?: string[]): Promise<void> {
  const { changed: applied, waiting } = await patch.apply(paths);
  print(flags, { run, applied, waiting }, () => [
    `Changed ${count(applied.length, 'file')}, uncommitted.`,
    ...applied.map((path) => `  ${path}`),
    ...(waiting.length > 0 ? [PART_UNREVIEWED, `Still waiting: ${listOf(waiting)}.`] : []),
  ]);
}
