import { digest } from '../../common/hash.ts';
import { oneLine } from '../../common/text.ts';
import { watchCheckout } from '../checkout/watch.ts';
import { maskSecrets } from '../secrets/scan.ts';
import type { FloorCheck, FloorHit, Subject } from '../subject.ts';
import { type CheckResult } from './check-command.ts';
import type { CheckOrder, CommandOutcome } from './check-order.ts';
import { runEach } from './check-order.ts';
import { checkTree } from './check-tree.ts';

export interface DoneWhen extends CheckOrder {
  subject: Subject;
}

/**
 * A check counts only for the tree that it ran on. The checkout has the user's ignored files and warm caches, so the
 * commands run there if it is that tree from their start to their end. Otherwise they run in a fresh tree.
 */
export async function runDoneWhen({ subject, ...order }: DoneWhen): Promise<FloorCheck[]> {
  if (order.commands.length === 0) return [];
  const tried = await runInCheckout(subject, order).catch(() => null);
  const outcomes = tried && 'outcomes' in tried ? tried.outcomes : await checkTree(subject.snapshot, order);
  const why =
    tried && 'changed' in tried
      ? `This ran again in a fresh tree, as ${oneLine(tried.changed)} changed in the checkout meanwhile. If a check writes it, have git ignore it.`
      : '';
  return Promise.all(
    outcomes.map(async (outcome): Promise<FloorCheck> => {
      const { command, state, output, broken } = outcome;
      const hits = state === 'failed' ? [failureHit(await maskSecrets(command), outcome, subject)] : [];
      // The remedy leads, since a verdict quotes only the start.
      const detail = [broken && `${broken.reason} ${broken.remedy}`, output, why].filter(Boolean).join('\n');
      return { name: command, state, detail, hits };
    }),
  );
}

async function runInCheckout(
  subject: Subject,
  order: CheckOrder,
): Promise<{ outcomes: CommandOutcome[] } | { changed: string } | null> {
  const checkout = await watchCheckout(subject, order.folders);
  if (!checkout) return null;
  const outcomes: CommandOutcome[] = [];
  for (const command of order.commands) {
    outcomes.push(...(await runEach({ ...order, commands: [command] }, { folder: checkout.root })));
    const changed = await checkout.findChange();
    if (changed !== null) return { changed };
  }
  return { outcomes };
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
