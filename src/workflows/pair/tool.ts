import * as z from 'zod';
import { CouncilError } from '../../common/errors.ts';
import { realWorld } from '../../common/world.ts';
import { parseSeatRef } from '../../config/values.ts';
import { openContext, type RunContext } from '../../engine/context.ts';
import type { Tool, ToolCall } from '../tool.ts';
import { defineTool, need, textArgument } from '../tool.ts';
import { collapsePair } from './collapse.ts';
import { continuePair } from './continue.ts';
import { closeSeat } from './done.ts';
import { ACKS, SEATS } from './events.ts';
import { ackMessage, readInbox, sendMessage } from './messages.ts';
import { listErrors, listPair, observeSeat } from './queries.ts';
import type { WantedSeats } from './seating.ts';
import { drivePair, openPairContext } from './session.ts';
import { startPair } from './start.ts';

/** The seats and the record must never take an agent's word for the user's. */
const SPEAKER = 'agent';

const INPUT = z.strictObject({
  step: z.enum([
    'start',
    'resume',
    'continue',
    'list',
    'observe',
    'inbox',
    'send',
    'ack',
    'errors',
    'collapse',
    'done',
  ]),
  text: textArgument('start, continue: the task. send: the message. ack, collapse: the reason'),
  impl: textArgument('start, continue: seat[:model]'),
  review: textArgument('The same, for the reviewer'),
  seat: z.enum(SEATS).describe('observe, inbox, send, done').optional(),
  message: textArgument('ack: its id'),
  status: z.enum(ACKS).describe('ack').optional(),
  run: textArgument('Default: the latest pair'),
});

type PairInput = z.output<typeof INPUT>;

export const PAIR_TOOL: Tool = defineTool({
  name: 'pair',
  description:
    'Set an implementer and a reviewer to work on a task in their own worktrees (start), follow and message them. done merges passed work into the branch: ask the user first.',
  input: INPUT,
  destructive: true,
  call: takeStep,
});

async function takeStep(input: PairInput, { options }: ToolCall): Promise<object> {
  const { run = null, text } = input;
  const site = { folders: options.folders, world: realWorld };
  switch (input.step) {
    case 'start': {
      const context = await openContext(options);
      const request = { task: need(input, 'text'), ...(await wantedSeats(input, context)) };
      return drivePair(context, await startPair(context, request));
    }
    case 'resume':
      return drivePair(await openPairContext(run, options), run);
    case 'continue': {
      const context = await openPairContext(run, options);
      const request = { task: text, ...(await wantedSeats(input, context)) };
      return drivePair(context, await continuePair(context, run, request));
    }
    case 'list':
      return listPair(site, run);
    case 'observe':
      return observeSeat(site, run, need(input, 'seat'));
    case 'inbox':
      return readInbox(site, run, need(input, 'seat'));
    case 'send':
      return sendMessage(site, run, { to: need(input, 'seat'), text: need(input, 'text'), from: SPEAKER });
    case 'ack':
      return ackMessage(site, run, {
        message: need(input, 'message'),
        status: need(input, 'status'),
        reason: text,
        by: SPEAKER,
      });
    case 'errors':
      return listErrors(site, run);
    case 'collapse':
      return collapsePair(site, run, { withSeats: true, reason: text });
    case 'done':
      return closeSeat(site, run, need(input, 'seat'), { merge: true });
  }
}

/** A key in the environment is not the user's word that an agent may spend it. */
async function wantedSeats(input: PairInput, { project, seatRegistry }: RunContext): Promise<WantedSeats> {
  const [impl, review] = [input.impl, input.review].map((name) => (name === undefined ? name : parseSeatRef(name)));
  const offered = new Set([...Object.keys(project.config.seats), ...(await seatRegistry.detect())]);
  const other = [impl, review].find((ref) => ref && !offered.has(ref.seat));
  if (!other) return { impl, review };
  throw new CouncilError(
    `The seat ${other.seat} is neither installed nor configured.`,
    `Leave it out, or name one that is: ${[...offered].join(', ') || 'there is none'}.`,
  );
}
