import { CouncilError } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import { parseSeatRef } from '../config/values.ts';
import { openContext, type RunContext } from '../engine/context.ts';
import { progressLines } from '../report/pair.ts';
import { collapsePair } from '../workflows/pair/collapse.ts';
import { continuePair } from '../workflows/pair/continue.ts';
import { harvestSeat } from '../workflows/pair/harvest.ts';
import { ackMessage, readInbox, sendMessage } from '../workflows/pair/messages.ts';
import { listErrors, listPair, observeSeat } from '../workflows/pair/queries.ts';
import { describePair } from '../workflows/pair/result.ts';
import type { WantedSeats } from '../workflows/pair/seating.ts';
import { drivePair } from '../workflows/pair/session.ts';
import { startPair } from '../workflows/pair/start.ts';
import type { PairState } from '../workflows/pair/state.ts';
import { readPair } from '../workflows/pair/store.ts';
import { type Call, need, seeThrough } from './call.ts';
import type { PairInput } from './inputs.ts';

/** The seats and the record must never take an agent's word for the user's. */
const SPEAKER = 'agent';

export async function takePairStep(input: PairInput, call: Call): Promise<object> {
  const { run = null, text } = input;
  const site = { folders: call.options.folders, world: realWorld };
  switch (input.step) {
    case 'start':
      return drive(null, call, async (context) =>
        startPair(context, { task: need(input, 'text'), ...(await wantedSeats(input, context)) }),
      );
    case 'resume':
      return drive(readPair(site.folders, run), call, async () => run);
    case 'continue':
      return drive(readPair(site.folders, run), call, async (context) =>
        continuePair(context, run, { task: text, ...(await wantedSeats(input, context)) }),
      );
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
      return harvestSeat(site, run, need(input, 'seat'), { merge: true });
  }
}

/** The seats of a stored pair, `from`, are defined where they were when it began. */
async function drive(
  from: PairState | null,
  call: Call,
  open: (context: RunContext) => Promise<string | null>,
): Promise<object> {
  const { folders, configFile = from?.rules.source?.configFile ?? undefined } = call.options;
  const context = await openContext({ ...call.options, configFile });
  try {
    const id = await open(context);
    call.signal.throwIfAborted();
    const session = await drivePair(context, id);
    call.began(session.state.id);
    let before: PairState | null = null;
    const unsubscribe = session.subscribe(() => {
      for (const line of progressLines(before, session.state)) call.tell(line);
      before = session.state;
    });
    await seeThrough(session, call).finally(unsubscribe);
    return await describePair(folders, readPair(folders, session.state.id));
  } finally {
    await context.seatRegistry.close();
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
