import type { Config } from '../../config/config.ts';
import type { Folders } from '../../config/folders.ts';
import { type Installed } from '../checkout/dependencies.ts';
import { withFreshTree } from '../checkout/fresh-tree.ts';
import { prepareTree } from '../checkout/prepare.ts';
import { watchWrites } from '../checkout/watch.ts';
import type { TreeAtHead } from '../workspace/checkout.ts';
import {
  type BrokenEnvironment,
  type CheckCommand,
  type CheckResult,
  notRun,
  runCheckCommand,
} from './check-command.ts';
import { commandLimits } from './environment.ts';

export interface CheckOrder {
  folders: Folders;
  config: Config;
  /** Like the commands, it must be trusted already. */
  setup: string | null;
  commands: readonly string[];
  signal: AbortSignal;
  onActivity?: (activity: string) => void;
  /** The commands that have passed in a fresh tree before, so that a failure of theirs needs no second opinion. */
  proven?: readonly string[];
  /** Each outcome of a fresh tree is to have `written`. */
  listsWrites?: boolean;
}

export interface CommandOutcome extends CheckResult {
  command: string;
  /** The files that the command wrote, even with the same content, less those that git ignores. */
  written?: string[];
}

export interface FreshTreeRun {
  outcomes: CommandOutcome[];
  /** Whether the tree ran on copies of the checkout's dependencies. */
  hasCopies: boolean;
}

export function runInFreshTree(tree: TreeAtHead, installed: Installed, order: CheckOrder): Promise<FreshTreeRun> {
  const { folders, config, setup, signal } = order;
  return withFreshTree(tree, folders, async (folder) => {
    const prepared = await prepareTree({ ...commandLimits(config), installed, setup, folder, signal });
    if ('broken' in prepared) return { outcomes: noneRun(order, prepared.broken, prepared.output), hasCopies: false };
    return { outcomes: await runEach(order, { folder, variables: prepared.variables }), hasCopies: prepared.hasCopies };
  });
}

export async function runEach(
  order: CheckOrder,
  place: Pick<CheckCommand, 'folder' | 'variables'>,
): Promise<CommandOutcome[]> {
  const { config, signal, onActivity } = order;
  const outcomes: CommandOutcome[] = [];
  for (const command of order.commands) {
    onActivity?.(`running ${command}`);
    const findWritten = order.listsWrites ? await watchWrites(place.folder) : null;
    const result = await runCheckCommand({ ...commandLimits(config), ...place, command, signal });
    outcomes.push({ command, ...result, ...(findWritten && { written: await findWritten() }) });
  }
  return outcomes;
}

export function noneRun({ commands }: CheckOrder, broken: BrokenEnvironment, output: string): CommandOutcome[] {
  return commands.map((command) => ({ command, ...notRun(broken, output) }));
}
