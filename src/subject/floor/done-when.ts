import { messageOf } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { withIndexCopy } from '../../git/index-copy.ts';
import { git } from '../../git/run.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { maskSecrets } from '../secrets/scan.ts';
import { WAIVER_FILE } from '../skip.ts';
import type { FloorCheck, FloorHit, Subject } from '../subject.ts';
import { listOwnDirty } from '../working-tree.ts';
import { checkOutSnapshot } from '../workspace/checkout.ts';
import { openSnapshotObjects } from '../workspace/stored-tree.ts';
import { type CheckCommand, type CheckResult, runCheckCommand } from './check-command.ts';

export interface DoneWhen extends Omit<CheckCommand, 'command' | 'folder'> {
  subject: Subject;
  folders: Folders;
  setup: string | null;
  commands: string[];
}

/** Runs each command in turn on the reviewed tree: in the checkout while it still is that tree, else in a worktree. */
export async function runDoneWhen(options: DoneWhen): Promise<FloorCheck[]> {
  const { subject, folders, commands } = options;
  if (commands.length === 0) return [];
  try {
    const root = await findReviewedCheckout(subject, folders);
    return root === null ? await runInWorktree(options) : await runCommands(options, root);
  } catch (error) {
    return noneRun(commands, messageOf(error));
  }
}

async function findReviewedCheckout({ snapshot, files }: Subject, folders: Folders): Promise<string | null> {
  if (!snapshot?.isCheckout || snapshot.root !== folders.repository?.root) return null;
  const dirty = await withIndexCopy(openSnapshotObjects(folders), async (copy) => {
    await git(copy.root, ['read-tree', '--reset', snapshot.tree], { env: copy.env });
    return listOwnDirty(copy, folders);
  });
  // Huge files and nested repositories are named in the subject, but never entered its tree.
  const named = new Set(files.filter((file) => file.status === 'added').map((file) => file.path));
  const isSame = dirty.every(
    ({ path, state }) => path === WAIVER_FILE || (state === 'untracked' && named.has(path.replace(/\/$/, ''))),
  );
  return isSame ? snapshot.root : null;
}

async function runInWorktree(options: DoneWhen): Promise<FloorCheck[]> {
  const { subject, folders, setup, commands } = options;
  const checkout = await checkOutSnapshot(subject, folders, scratchFolder('done-when'));
  const forget = onShutdown(() => checkout.remove());
  try {
    const { folder } = checkout;
    const prepared = setup ? await runCheckCommand({ ...options, command: setup, folder }) : null;
    return prepared && prepared.state !== 'passed'
      ? noneRun(commands, `\`setup\` did not succeed in a fresh worktree:\n${prepared.output}`)
      : await runCommands(options, folder);
  } finally {
    forget();
    // A folder that will not go must not cost the results.
    await checkout.remove().catch(() => {});
  }
}

async function runCommands(options: DoneWhen, folder: string): Promise<FloorCheck[]> {
  const checks: FloorCheck[] = [];
  for (const command of options.commands) {
    const result = await runCheckCommand({ ...options, command, folder });
    const hits = result.state === 'failed' ? [failureHit(await maskSecrets(command), result, options.subject)] : [];
    checks.push({ name: command, state: result.state, detail: result.output, hits });
  }
  return checks;
}

function failureHit(command: string, { output }: CheckResult, subject: Subject): FloorHit {
  return {
    check: 'command',
    title: `\`${oneLine(command, 100)}\` failed`,
    detail: output,
    dimension: 'correctness',
    path: null,
    line: null,
    quote: null,
    digest: digest(['command', command, subject.id]),
  };
}

function noneRun(commands: string[], detail: string): FloorCheck[] {
  return commands.map((name) => ({ name, state: 'not_run', detail, hits: [] }));
}
