import type { Command } from 'commander';
import { oneLine } from '../../common/text.ts';
import { findFolders } from '../../config/folders.ts';
import { listRuns, runIds } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { alignColumns } from '../../report/columns.ts';
import { dotted, points } from '../../report/words/run.ts';
import { WORKFLOWS } from '../../workflows/registry.ts';
import { isInner, pickRun, positionOf } from '../../workflows/stored-runs.ts';
import type { RunPosition } from '../../workflows/workflow.ts';
import { addConfigOptions, addExamples, choice, textOrJson, wholeNumber } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';
import { definePrune } from './runs/prune.ts';

interface RunsFlags extends FormatFlag {
  limit: number;
  all?: boolean;
  kind?: string;
  of?: string;
}

export function define(command: Command): void {
  addConfigOptions(command)
    .option('--limit <number>', 'how many to list', wholeNumber, 20)
    .option('--all', 'list every run')
    .addOption(
      choice(
        '--kind <kind>',
        'only runs of this kind',
        WORKFLOWS.map(({ name }) => name),
      ),
    )
    .option('--of <run>', "the reviews and builder's turns within that run")
    .addOption(textOrJson())
    .action(list);
  addExamples(command, ['council runs', 'council runs --all --format json', 'council runs prune --keep 50']);
  definePrune(command.command('prune'));
}

async function list(flags: RunsFlags): Promise<void> {
  const folders = await findFolders();
  const owner = flags.of === undefined ? null : pickRun(folders, flags.of).id;
  const isWanted = (run: RunSummary): boolean =>
    (owner === null ? !isInner(run) : run.parent === owner) && run.kind === (flags.kind ?? run.kind);
  const found = listRuns(folders, isWanted, flags.all ? undefined : flags.limit + 1);
  const runs: (RunSummary & RunPosition)[] = [];
  for (const run of flags.all ? found : found.slice(0, flags.limit))
    runs.push({ ...run, ...(await positionOf(folders, run)) });
  const json = runs.map(({ id, startedAt, isOpen: _isOpen, ...run }) => ({
    run: id,
    started_at: new Date(startedAt),
    ...run,
  }));
  print(flags, { runs: json }, () => {
    if (runs.length === 0)
      return [runIds(folders).length === 0 ? 'No run is stored for this repository yet.' : 'No stored run matches.'];
    const heading = ['RUN', 'STARTED', 'PRESET', 'STATE', 'RESULT', 'SCORE', 'FINDINGS', 'SUBJECT'];
    const table = alignColumns([heading, ...runs.map(rowOf)], (column) => column === 5 || column === 6);
    return found.length > runs.length ? [...table, 'There are more; --all lists them.'] : table;
  });
}

function rowOf(run: RunSummary & RunPosition): string[] {
  const decided = run.outcome === 'pass' || run.outcome === 'fail';
  const undecided = run.outcome === run.state ? '' : run.outcome;
  const result = decided ? (run.verdict ?? run.outcome.toUpperCase()) : undecided;
  const local = new Date(run.startedAt - new Date(run.startedAt).getTimezoneOffset() * 60_000);
  return [
    run.id,
    local.toISOString().slice(0, 16).replace('T', ' '),
    oneLine(run.preset ?? run.kind),
    run.state,
    run.overridden && decided ? `${run.outcome.toUpperCase()} (override)` : oneLine(result, 32),
    points(run.score),
    String(run.findings),
    oneLine(dotted([run.subject, run.request]), 48),
  ];
}
