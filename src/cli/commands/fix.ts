import { type Command, Option } from 'commander';
import { removeWorktree } from '../../builders/remove.ts';
import { CouncilError } from '../../common/errors.ts';
import { count } from '../../common/text.ts';
import { realWorld } from '../../common/world.ts';
import { seatRefOrNull } from '../../config/config.ts';
import type { ContextOptions } from '../../engine/context.ts';
import type { Run } from '../../engine/run.ts';
import { fixWorktree, type Patch, patchOf } from '../../workflows/fix/patch.ts';
import { findSource } from '../../workflows/fix/stored.ts';
import { fixRun } from '../../workflows/fix/workflow.ts';
import { carryOut } from '../carry-out.ts';
import { confirm } from '../confirm.ts';
import { contextOptionsOf } from '../context-options.ts';
import {
  addConfigOptions,
  addExamples,
  type ConfigFlags,
  collect,
  findingId,
  textOrJson,
  WHICH_RUN,
} from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';

interface FixFlags extends ConfigFlags, FormatFlag {
  finding?: string[];
  builder?: string;
  apply?: boolean;
  discard?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .option('--finding <id>', 'fix this one; repeats (default: the accepted ones, or else all that count)', collect)
    .option('--builder <seat>', 'who edits the files (default: claude)')
    .addOption(new Option('--apply', 'bring the patch that is waiting into your files').conflicts('discard'))
    .option('--discard', 'throw away the patch that is waiting')
    .addOption(textOrJson());
  addConfigOptions(command);
  addExamples(command, ['council fix', 'council fix --finding F2 --builder codex', 'council fix --apply']);
  command.action(async (id: string | undefined, flags: FixFlags) => {
    const options = await contextOptionsOf(flags);
    const source = await findSource(options.folders, id ?? null);
    await (flags.apply || flags.discard ? settle : build)(source, options, flags);
  });
}

async function build(source: Run, options: ContextOptions, flags: FixFlags): Promise<void> {
  const findings = flags.finding?.flatMap((list) => list.split(',').map(findingId));
  const fix = await fixRun(source, options, { builder: seatRefOrNull(flags.builder), findings });
  await carryOut(fix, { mode: 'plain', format: flags.format === 'json' ? 'json' : 'text' });
  if (!fix.review || fix.wasInterrupted || flags.format === 'json') return;
  const { id } = source.state;
  if (await confirm('Apply this patch to your files?')) return apply(fix.review.patch, id, flags);
  print(flags, {}, () => [
    '',
    `Your files are unchanged. \`council fix ${id} --apply\` applies it; --discard drops it.`,
  ]);
}

async function settle({ state: { id } }: Run, { folders }: ContextOptions, flags: FixFlags): Promise<void> {
  const worktree = fixWorktree(folders, id);
  if (worktree && flags.discard) {
    await removeWorktree(worktree, { discard: true });
    return print(flags, { run: id, discarded: true }, () => ["Discarded the builder's work."]);
  }
  const patch = worktree && (await patchOf(worktree, id, { folders, world: realWorld }));
  if (!patch) throw new CouncilError(`No patch is waiting for run ${id}.`, '`council fix` makes one and shows it.');
  await apply(patch, id, flags);
}

async function apply(patch: Patch, run: string, flags: FixFlags): Promise<void> {
  const applied = await patch.apply();
  print(flags, { run, applied }, () => [
    `Changed ${count(applied.length, 'file')}, uncommitted.`,
    ...applied.map((path) => `  ${path}`),
  ]);
}
