import type { Command } from 'commander';
import { ACKS, type AckStatus, type SeatName } from '../../../workflows/pair/events.ts';
import { ackMessage, type Receipt, readInbox, sendMessage, whisper } from '../../../workflows/pair/messages.ts';
import { messageLines } from '../../../workflows/pair/text.ts';
import { print } from '../../output/print.ts';
import { addStep, here, type StepFlags, seatArgument, wordArgument } from './step.ts';

export function defineMessages(pair: Command): void {
  addStep(pair, 'whisper', 'give one seat an order, which it cannot reject', ['impl "Keep the old flag working"'])
    .addArgument(seatArgument())
    .argument('<text>', 'the order')
    .action(async (to: SeatName, text: string, flags: StepFlags) => {
      printSent(flags, await whisper(await here(), flags.runId ?? null, to, text));
    });

  addStep(pair, 'send', 'send a seat evidence or a request', ['review "The limit is 100, see docs/api.md"'])
    .addArgument(seatArgument())
    .argument('<text>', 'the message')
    .option('--from <name>', 'who sends it', 'user')
    .action(async (to: SeatName, text: string, flags: StepFlags & { from: string }) => {
      printSent(flags, await sendMessage(await here(), flags.runId ?? null, { to, text, from: flags.from }));
    });

  addStep(pair, 'inbox', "show a seat's messages that are unacked or deferred", ['impl --format json'])
    .addArgument(seatArgument())
    .action(async (seat: SeatName, flags: StepFlags) => {
      const inbox = readInbox(await here(), flags.runId ?? null, seat);
      print(flags, inbox, () =>
        inbox.messages.length > 0 ? messageLines(inbox.messages) : [`No message waits for ${seat}.`],
      );
    });

  addStep(pair, 'ack', 'answer a message', ['M2 rejected --reason "The caller checks that"'])
    .argument('<message>', 'its id, such as M2')
    .addArgument(wordArgument('<status>', 'what became of it', ACKS))
    .option('--reason <text>', 'why')
    .action(async (message: string, status: AckStatus, flags: StepFlags & { reason?: string }) => {
      const receipt = await ackMessage(await here(), flags.runId ?? null, { message, status, reason: flags.reason });
      print(flags, receipt, () => [`${receipt.message.id} is acked as ${status}.`]);
    });
}

function printSent(flags: StepFlags, receipt: Receipt): void {
  const { id, to } = receipt.message;
  const paused = receipt.driven ? [] : [`The pair is paused: council pair resume ${receipt.run}`];
  print(flags, receipt, () => [`${id} goes to ${to} with its next turn.`, ...paused]);
}
