import type { Command } from 'commander';
import { EXIT } from '../../../common/errors.ts';
import { type CollapseResult, collapsePair } from '../../../workflows/pair/collapse.ts';
import { type CloseSeatRequest, closeSeat } from '../../../workflows/pair/done.ts';
import { ERROR_KINDS, type ErrorKind, type SeatName } from '../../../workflows/pair/events.ts';
import { closedSeatLine } from '../../../workflows/pair/text.ts';
import { choice } from '../../options.ts';
import { print } from '../../output/print.ts';
import { addStep, here, type StepFlags, seatArgument } from './step.ts';

interface CollapseFlags extends StepFlags {
  withSeats?: boolean;
  reason?: string;
  reasonKind?: ErrorKind;
}

const RESULTS: Record<CollapseResult['seats'][number]['result'], string> = {
  ended: 'ended',
  skipped: 'skipped, since it had ended',
  left: 'left to finish any turn; --with-seats ends it',
  failed: 'still working. End the command that drives it, and run this again',
};

export function defineEnding(pair: Command): void {
  addStep(pair, 'collapse', 'end a pair, merging nothing', ['--with-seats --reason "Wrong approach"'])
    .option('--with-seats', 'end the live seats too, in mid-turn if need be')
    .option('--reason <text>', 'why (default: the earlier reason)')
    .addOption(choice('--reason-kind <kind>', 'for `pair errors` (default: abandoned)', ERROR_KINDS))
    .action(async (flags: CollapseFlags) => {
      const result = await collapsePair(await here(), flags.runId ?? null, { ...flags, kind: flags.reasonKind });
      print(flags, result, () => [
        result.reason === null
          ? `Pair ${result.run} had finished.`
          : `Pair ${result.run} is collapsed (${result.reason_kind}): ${result.reason}`,
        ...result.seats.map((seat) => `${seat.name}: ${RESULTS[seat.result]}.`),
      ]);
      process.exitCode = result.ok ? EXIT.pass : EXIT.fail;
    });

  addStep(pair, 'done', "merge a seat's branch and remove its worktree", ['impl', 'review --keep-branch'])
    .addArgument(seatArgument())
    .option('--no-merge', 'merge nothing; stops if commits would be lost')
    .option('--keep-branch', 'merge nothing, and leave the commits on the branch')
    .option('--override <reason>', 'merge work that has not passed; audited')
    .action(async (seat: SeatName, flags: StepFlags & CloseSeatRequest) => {
      const request = { ...flags, merge: flags.merge && !flags.keepBranch };
      const result = await closeSeat(await here(), flags.runId ?? null, seat, request);
      print(flags, result, () => [closedSeatLine(result)]);
    });
}
