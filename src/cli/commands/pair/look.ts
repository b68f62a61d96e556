import type { Command } from 'commander';
import { oneLine } from '../../../common/text.ts';
import { alignColumns } from '../../../report/columns.ts';
import { ERROR_KINDS, type ErrorKind, type SeatName } from '../../../workflows/pair/events.ts';
import { listErrors, listPair, observeSeat } from '../../../workflows/pair/queries.ts';
import { observationLines, pairLines } from '../../../workflows/pair/text.ts';
import { choice } from '../../options.ts';
import { print } from '../../output/print.ts';
import { addStep, here, type StepFlags, seatArgument } from './step.ts';

export function defineLooking(pair: Command): void {
  addStep(pair, 'list', "show a pair's seats, its verdict and each message's stage", ['', '--format json']).action(
    async (flags: StepFlags) => {
      const listing = await listPair(await here(), flags.runId ?? null);
      const others = listing.others.map(({ run, task }) => `  ${run}  ${oneLine(task, 60)}`);
      print(flags, listing, () => [
        ...pairLines(listing),
        ...(others.length > 0 ? ['', 'Other open pairs:', ...others] : []),
      ]);
    },
  );

  addStep(pair, 'observe', "show a seat's turns, notes and inbox", ['review'])
    .addArgument(seatArgument())
    .action(async (seat: SeatName, flags: StepFlags) => {
      const observation = await observeSeat(await here(), flags.runId ?? null, seat);
      print(flags, observation, () => observationLines(observation));
    });

  addStep(pair, 'errors', 'list what went wrong: in every pair, unless one is named', ['--kind verification_blocked'])
    .addOption(choice('--kind <kind>', 'only errors of this kind', ERROR_KINDS))
    .action(async (flags: StepFlags & { kind?: ErrorKind }) => {
      const result = await listErrors(await here(), flags.runId ?? null, flags.kind);
      const rows = result.errors.map(({ run, seat, kind, reason }) => [run, seat ?? 'pair', kind, oneLine(reason)]);
      print(flags, result, () => (rows.length > 0 ? alignColumns(rows) : ['No such error is recorded.']));
    });
}
