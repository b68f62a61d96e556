import type { Comment, Pull } from '../host.ts';
import { summaryMarker } from './markers.ts';

/** `kept`: the comment is about the latest commit, and this run is not. */
export type SummaryAction = 'created' | 'updated' | 'unchanged' | 'kept';

/** The one summary comment, if there is one yet, and what posting `body` does to it. */
export async function findSummary(
  pull: Pull,
  { prefix, body }: { prefix: string; body: string },
): Promise<{ action: SummaryAction; earlier?: Comment }> {
  const earlier = (await pull.ownComments()).find((comment) => comment.body.startsWith(prefix));
  if (!earlier) return { action: 'created' };
  if (earlier.body.trim() === body.trim()) return { action: 'unchanged', earlier };
  // The job of an earlier push may finish after that of a later one.
  const latest = summaryMarker(prefix, pull.head);
  return { action: earlier.body.startsWith(latest) && !body.startsWith(latest) ? 'kept' : 'updated', earlier };
}
