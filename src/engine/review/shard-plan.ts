import type { Seat } from '../../seats/seat.ts';
import { MOST_CHARACTERS } from '../../subject/guidelines/guideline.ts';
import { shardSubject } from '../../subject/shards/split.ts';
import { SKIPPED } from '../../subject/skip.ts';
import type { Shard, Subject, SubjectFile } from '../../subject/subject.ts';

export const BYTES_PER_TOKEN = 3;
// Recall falls in a very long prompt, well before a large window is full.
const LARGEST_SHARD = 320_000;
const SMALLEST_SHARD = 4000;
const INSTRUCTION_BYTES = 6000;

/** Splits `files` to fit the smallest window, leaving room for tool reads, the answer and the later turns. */
export function planShards(
  subject: Subject,
  seats: readonly Seat[],
  guidelines: readonly { text: string }[],
  files: SubjectFile[] = subject.files,
): Shard[] {
  if (subject.kind === 'question') return [{ parts: [] }];
  // Seats are still asked about a change that only deletes, as they can look for what used the files.
  if (subject.files.every(({ skipped }) => skipped) && files.some(({ skipped }) => skipped === SKIPPED.deleted))
    return [{ parts: [] }];
  const repeated = INSTRUCTION_BYTES + Math.min(MOST_CHARACTERS, lengthOf(guidelines)) + lengthOf(subject.background);
  // A seat without file tools is also sent the code around each hunk.
  const budgets = seats.map((seat) => seat.contextTokens * BYTES_PER_TOKEN * (seat.readsFiles ? 0.55 : 0.3) - repeated);
  return shardSubject(files, Math.max(SMALLEST_SHARD, Math.floor(Math.min(LARGEST_SHARD, ...budgets))));
}

function lengthOf(texts: readonly { text: string }[]): number {
  return texts.reduce((sum, { text }) => sum + text.length, 0);
}
