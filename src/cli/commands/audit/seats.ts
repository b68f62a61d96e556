import type { Command } from 'commander';
import { oneLine } from '../../../common/text.ts';
import { findFolders } from '../../../config/folders.ts';
import { tallySeats } from '../../../engine/store/tally.ts';
import { readAudit } from '../../../record/audit/audit.ts';
import { alignColumns } from '../../../report/columns.ts';
import { compact, duration } from '../../../report/words/run.ts';
import { addExamples } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

const COUNTS = ['runs', 'raised', 'verified', 'refuted', 'accepted', 'dismissed'] as const;

export function defineSeats(command: Command): void {
  command.description("what became of each seat's findings, with its time and tokens").action(report);
  addExamples(command, ['council audit seats', 'council audit seats --format json']);
}

async function report(flags: FormatFlag): Promise<void> {
  const seats = tallySeats(await readAudit(await findFolders()));
  print(flags, { seats }, () => {
    if (seats.length === 0) return ['No seat has finished a review in this repository yet.'];
    const heading = ['seat', ...COUNTS, 'time', 'tokens'].map((name) => name.toUpperCase());
    const rows = seats.map((seat) => [
      oneLine(seat.seat),
      ...COUNTS.map((name) => String(seat[name])),
      duration(seat.duration_ms),
      compact(seat.tokens),
    ]);
    return alignColumns([heading, ...rows], (column) => column > 0);
  });
}
