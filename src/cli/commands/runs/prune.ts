import { type Command, InvalidArgumentError } from 'commander';
import { removeAbandonedTrees } from '../../../builders/abandoned.ts';
import { count } from '../../../common/text.ts';
import { DAY_MS } from '../../../common/time.ts';
import { realWorld } from '../../../common/world.ts';
import { findFolders } from '../../../config/folders.ts';
import { appendAudit } from '../../../record/audit/audit.ts';
import { whoActs } from '../../../record/identity.ts';
import { removeObjects, unneededObjects } from '../../../record/prune/objects.ts';
import { prunableRuns, removeRuns } from '../../../record/prune/runs.ts';
import { runIds } from '../../../record/runs.ts';
import { runsInUse } from '../../../workflows/stored-runs.ts';
import { addConfigOptions, addExamples, textOrJson, wholeNumber } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

interface PruneFlags extends FormatFlag {
  olderThan?: number;
  keep?: number;
  dryRun?: boolean;
}

const USUAL_DAYS = 30;

export function definePrune(command: Command): void {
  addConfigOptions(command)
    .description('remove old runs and the work frozen for them; the audit chain and the waivers stay')
    .option('--older-than <days>', `runs older than this (default: ${USUAL_DAYS}, or any age with --keep)`, days)
    .option('--keep <number>', 'spare this many of the newest', wholeNumber)
    .option('--dry-run', 'say what would go, and remove nothing')
    .addOption(textOrJson())
    .action(prune);
  addExamples(command, ['council runs prune', 'council runs prune --older-than 7 --keep 20 --dry-run']);
}

async function prune(flags: PruneFlags): Promise<void> {
  const folders = await findFolders();
  const age = flags.olderThan ?? (flags.keep === undefined ? USUAL_DAYS : 0);
  const inUse = await runsInUse(folders);
  if (!flags.dryRun) await removeAbandonedTrees(folders, inUse);
  const old = prunableRuns(folders, { keep: flags.keep ?? 0, before: realWorld.now() - age * DAY_MS, inUse });
  const runs = flags.dryRun ? old : removeRuns(folders, old);
  const gone = new Set(runs);
  const kept = runIds(folders).filter((id) => !gone.has(id));
  const objects = await unneededObjects(folders, kept, realWorld.now());
  if (!flags.dryRun) removeObjects(folders, objects);
  const verb = flags.dryRun ? 'Would remove' : 'Removed';
  print(flags, { dry_run: flags.dryRun ?? false, removed: runs, removed_objects: objects.length }, () => [
    `${verb} ${count(runs.length, 'run')}${age > 0 ? ` older than ${count(age, 'day')}` : ''}.`,
    ...(objects.length > 0 ? [`${verb} ${count(objects.length, 'piece')} of frozen work that no run needs.`] : []),
  ]);
  // Afterwards, since pruning is the way out of a full disk.
  if (flags.dryRun || runs.length === 0) return;
  await appendAudit(
    folders,
    { action: 'prune', run: null, by: await whoActs(folders), removed: runs.length },
    realWorld,
  );
}

function days(text: string): number {
  if (!/^\d+d?$/i.test(text)) throw new InvalidArgumentError('Use a whole number of days, such as 30.');
  return Number.parseInt(text, 10);
}
