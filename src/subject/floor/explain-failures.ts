import { oneLine } from '../../common/text.ts';
import { withIndexCopy } from '../../git/index-copy.ts';
import { findCommit } from '../../git/revisions.ts';
import { git, splitFields } from '../../git/run.ts';
import { isByproduct } from '../checkout/byproducts.ts';
import { type Installed, isManifest } from '../checkout/dependencies.ts';
import { freezeCheckout } from '../working-tree.ts';
import type { TreeAtHead } from '../workspace/checkout.ts';
import { openSnapshotObjects } from '../workspace/stored-tree.ts';
import { type BrokenEnvironment, notRun } from './check-command.ts';
import type { CheckOrder, CommandOutcome, FreshTreeRun } from './check-order.ts';
import { runEach, runInFreshTree } from './check-order.ts';
import { findUninstalled } from './missing-packages.ts';

const NAMED_PATHS = 3;

/** Sets apart the failures that a fresh tree is to blame for, and says of the rest when the dependencies may not fit. */
export async function explainFailures(
  { outcomes, hasCopies }: FreshTreeRun,
  { tree }: TreeAtHead,
  installed: Installed,
  order: CheckOrder,
): Promise<CommandOutcome[]> {
  const { folders, config, proven = [] } = order;
  const store = openSnapshotObjects(folders);
  const checkout = await withIndexCopy(store, (copy) => freezeCheckout(copy, { folders, config }, false));
  const leftOut = checkout.leftOut.map(({ path }) => path);
  const lacking = [...installed.otherIgnored, ...leftOut, ...(await listUnfilled(store.root))].filter(
    (path) => !isByproduct(path),
  );
  const failed = outcomes.filter(({ state, command }) => state === 'failed' && !proven.includes(command));
  let suspects = lacking.length > 0 ? failed.map(({ command }) => command) : [];

  // Only the same code on both sides says something about the tree. The user's files are the last place to try.
  if (suspects.length > 0 && checkout.tree !== tree) {
    const same = { tree: checkout.tree, head: await findCommit(store, 'HEAD') };
    const control = await runInFreshTree(same, installed, upTo(suspects, order));
    suspects = among(control.outcomes, 'failed', suspects);
  }
  const excused = among(await runEach(upTo(suspects, order), { folder: store.root }), 'passed', suspects);
  const broken: BrokenEnvironment = {
    cause: 'fresh_tree',
    reason: `It passes in your checkout, but not in a fresh tree of the same files, which lacks ${name(lacking)}.`,
    remedy: 'Have `setup` make what it needs there, such as generated code or settings.',
  };

  const args = ['diff-tree', '-r', '-z', '--name-only', checkout.tree, tree];
  const differing = splitFields(await git(store.root, args, { env: store.env })).filter(isManifest);
  const note = `Dependencies copied from your checkout may not fit this tree, which differs in ${name(differing)}. Have \`setup\` install them.`;
  const explain = async (outcome: CommandOutcome): Promise<CommandOutcome> => {
    const { command, state, output } = outcome;
    if (excused.includes(command)) return { ...outcome, ...notRun(broken, output) };
    if (state === 'passed' || outcome.broken?.cause === 'setup') return outcome;
    const uninstalled = await findUninstalled(output, tree, store);
    if (uninstalled) return { ...outcome, ...notRun(notInstalled(uninstalled), output) };
    return hasCopies && differing.length > 0 ? { ...outcome, output: `${output}\n${note}` } : outcome;
  };
  return Promise.all(outcomes.map(explain));
}

function notInstalled(name: string): BrokenEnvironment {
  return {
    cause: 'dependency',
    reason: `The project asks for ${oneLine(name, 80)}, which is not installed.`,
    remedy: 'Install it in your checkout, or have `setup` install the dependencies, as `npm ci` does.',
  };
}

/** What the checkout has, and a fresh tree only points to: submodules and Git LFS files. */
async function listUnfilled(root: string): Promise<string[]> {
  const staged = splitFields(await git(root, ['ls-files', '-z', '--stage']));
  const submodules = staged.filter((row) => row.startsWith('160000')).map((row) => row.slice(row.indexOf('\t') + 1));
  return [...submodules, ...splitFields(await git(root, ['ls-files', '-z', '--', ':(attr:filter=lfs)']))];
}

/** The earlier commands run too, since a later one may need what they build. */
function upTo(wanted: string[], order: CheckOrder): CheckOrder {
  const last = order.commands.findLastIndex((command) => wanted.includes(command));
  return { ...order, commands: order.commands.slice(0, last + 1) };
}

function among(outcomes: CommandOutcome[], state: CommandOutcome['state'], commands: string[]): string[] {
  return commands.filter((command) => outcomes.some((one) => one.command === command && one.state === state));
}

function name(paths: string[]): string {
  const named = paths.slice(0, NAMED_PATHS).map((path) => oneLine(path, 40));
  return named.join(', ') + (paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : '');
}
