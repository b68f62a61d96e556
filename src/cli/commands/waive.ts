import { type Command, Option } from 'commander';
import { oneLine } from '../../common/text.ts';
import { type Folders, findFolders } from '../../config/folders.ts';
import { outcomeOf } from '../../engine/queries.ts';
import { requireReason } from '../../engine/triage/apply.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';
import { ownerLines, triageStored } from '../../workflows/triage.ts';
import { addConfigOptions, addExamples, adrOption, findingId, textOrJson, WHICH_RUN } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';
import { type Grounds, type Waived, waiveFromResult } from './waive/from.ts';

interface WaiveFlags extends FormatFlag {
  reason: string;
  runId?: string;
  from?: string;
  adr?: string;
}

export function define(command: Command): void {
  addConfigOptions(command)
    .argument('<finding...>', 'findings by number, such as F1')
    .requiredOption('--reason <text>', 'why; it goes into the waiver and the audit chain')
    .option('--run-id <run>', WHICH_RUN)
    .addOption(
      new Option('--from <file>', 'a JSON result, such as one from CI (- is standard input)').conflicts('runId'),
    )
    .addOption(adrOption())
    .addOption(textOrJson())
    .action(waive);
  addExamples(command, [
    'council waive F2 F3 --reason "The caller holds the lock"',
    'council waive F1 --from result.json --reason "A test key"',
  ]);
}

async function waive(typed: string[], flags: WaiveFlags): Promise<void> {
  const reason = await requireReason(flags.reason);
  const ids = [...new Set(typed.map(findingId))];
  const folders = await findFolders();
  const { notes, ...done } =
    flags.from === undefined
      ? await waiveInRun(folders, flags.runId ?? null, ids, { reason, adr: flags.adr })
      : await waiveFromResult(folders, flags.from, ids, { reason, adr: flags.adr });
  print(flags, { ...done, file: WAIVER_FILE }, () => [
    ...done.waived.map(({ id, title }) => `Dismissed ${id}: ${oneLine(title)}`),
    ...(done.outcome ? [`Run ${done.run} is now ${done.outcome.toUpperCase()}.`] : []),
    ...(notes ?? []),
    `Commit ${WAIVER_FILE}, so that CI and your team honour it.`,
  ]);
}

async function waiveInRun(folders: Folders, run: string | null, ids: string[], grounds: Grounds): Promise<Waived> {
  const triaged = await triageStored(
    folders,
    run,
    ids.map((finding) => ({ type: 'dismiss', finding, ...grounds })),
  );
  const state = triaged.review;
  const covered = state.actions.flatMap((action) =>
    action.type === 'dismiss' && ids.includes(action.finding) ? [action, ...(action.duplicates ?? [])] : [],
  );
  const waived = state.findings
    .filter(({ id }) => covered.some(({ finding }) => finding === id))
    .map(({ id, title }) => ({ id, title }));
  return { run: state.id, outcome: outcomeOf(state), waived, notes: ownerLines(triaged) };
}
