import { type Command, Option } from 'commander';
import { removeWorktree } from '../../builders/remove.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { count, plain } from '../../common/text.ts';
import { type Folders, findFolders } from '../../config/folders.ts';
import { parseSeatRef } from '../../config/values.ts';
import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { toBuild, toFix } from '../../findings/finding.ts';
import { renderFixBrief } from '../../report/brief.ts';
import { disarm } from '../../report/inert.ts';
import { lookOf, painter } from '../../report/paint.ts';
import { printProgress } from '../../report/progress.ts';
import { renderReport } from '../../report/render.ts';
import { resultOf } from '../../report/result/result.ts';
import type { Chamber } from '../../workflows/council/chamber.ts';
import { fixWorktree, type Patch, patchOf } from '../../workflows/fix/patch.ts';
import { confirm } from '../confirm.ts';
import { addConfigOptions, addExamples, type ConfigFlags, collect, textOrJson, WHICH_RUN } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';
import { exitCodeOf } from '../output/result.ts';
import { chamberOf } from '../reopen.ts';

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
    const folders = await findFolders();
    const source = await sourceOf(folders, id ?? null);
    const chamber = await chamberOf(source.state, folders, flags);
    await (flags.apply || flags.discard ? settle : build)(source, chamber, flags);
  });
}

/** While a fix waits, its own runs stand for the run that it belongs to. */
async function sourceOf(folders: Folders, id: string | null): Promise<Run> {
  const run = await readRun(folders, id);
  const { kind, parent } = run.state;
  return parent !== null && (kind === 'fix' || fixWorktree(folders, parent)) ? readRun(folders, parent) : run;
}

async function build(source: Run, chamber: Chamber, flags: FixFlags): Promise<void> {
  const builder = flags.builder === undefined ? null : parseSeatRef(flags.builder);
  const fix = await chamber.fix({ source, builder, brief: briefOf(source, flags.finding) });
  const reviewed = await fix.review.finally(printProgress(fix.run, process.stderr));
  if (reviewed) await fix.settled().finally(printProgress(reviewed.session.run, process.stderr));
  if (!reviewed || reviewed.session.run.state.status !== 'finished') {
    throw new CouncilError('The fix was interrupted.', '`council fix` carries on.', EXIT.interrupted);
  }

  const { session, patch } = reviewed;
  const { id } = source.state;
  process.exitCode = exitCodeOf(session.run.state, false);
  if (flags.format === 'json') {
    const review = resultOf(session.run.state);
    return print(
      flags,
      { run: fix.run.state.id, source: id, commit: patch.commit, patch: patch.text, review },
      () => [],
    );
  }
  const said = fix.run.state.turns.at(-1)?.answer?.summary;
  process.stdout.write(renderReport('text', session.run, lookOf(process.stdout)));
  print(flags, {}, () => ['', ...(said ? [`The builder says: ${said}`, ''] : [])]);
  printPatch(patch);
  if (await confirm('Apply this patch to your files?')) await apply(patch, id, flags);
  else
    print(flags, {}, () => [
      '',
      `Your files are unchanged. \`council fix ${id} --apply\` applies it; --discard drops it.`,
    ]);
}

async function settle({ state: { id } }: Run, { context }: Chamber, flags: FixFlags): Promise<void> {
  const worktree = fixWorktree(context.folders, id);
  if (worktree && flags.discard) {
    await removeWorktree(worktree, { discard: true });
    return print(flags, { run: id, discarded: true }, () => ["Discarded the builder's work."]);
  }
  const patch = worktree && (await patchOf(worktree, id, context));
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

function briefOf({ state }: Run, named: string[] = []): string {
  const ids = named.flatMap((list) => list.toUpperCase().split(','));
  const unknown = ids.find((id) => !state.findings.some((finding) => finding.id === id));
  const remedy = `\`council show ${state.id}\` lists its findings.`;
  if (unknown) throw new CouncilError(`Run ${state.id} has no finding ${unknown}.`, remedy);
  const chosen = toBuild(state.findings, ids);
  if (chosen.length > 0) return renderFixBrief(state, chosen);
  if (ids.length === 0 && toFix(state.findings).length === 0)
    throw new CouncilError(`Run ${state.id} has no finding to fix.`, remedy);
  throw new CouncilError(
    'A secret is never handed to a builder.',
    'Revoke it, and take it out of the change yourself.',
  );
}

function printPatch({ text }: Patch): void {
  const paint = painter(lookOf(process.stdout));
  for (const line of disarm(plain(text)).trimEnd().split('\n')) {
    const style = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
    process.stdout.write(`${style ? paint(line, style) : line}\n`);
  }
}
