import { CouncilError } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import { parseSeatRef } from '../config/values.ts';
import { openVenue, type Venue } from '../engine/venue.ts';
import { collapsePair } from '../pair/collapse.ts';
import { continuePair } from '../pair/continue.ts';
import { harvestSeat } from '../pair/harvest.ts';
import { ackMessage, readInbox, sendMessage } from '../pair/messages.ts';
import { listErrors, listPair, observeSeat } from '../pair/queries.ts';
import { describePair } from '../pair/result.ts';
import type { WantedSeats } from '../pair/seating.ts';
import { drivePair } from '../pair/session.ts';
import { startPair } from '../pair/start.ts';
import type { PairState } from '../pair/state.ts';
import { readPair } from '../pair/store.ts';
import { progressLines } from '../report/pair.ts';
import { type Call, need, seeThrough } from './call.ts';
import type { PairInput } from './inputs.ts';

/** The seats and the record must never take an agent's word for the user's. */
const SPEAKER = 'agent';

export async function takePairStep(input: PairInput, call: Call): Promise<object> {
  const { run = null, text } = input;
  const site = { place: call.options.place, world: realWorld };
  switch (input.step) {
    case 'start':
      return drive(null, call, async (venue) =>
        startPair(venue, { task: need(input, 'text'), ...(await wantedSeats(input, venue)) }),
      );
    case 'resume':
      return drive(readPair(site.place, run), call, async () => run);
    case 'continue':
      return drive(readPair(site.place, run), call, async (venue) =>
        continuePair(venue, run, { task: text, ...(await wantedSeats(input, venue)) }),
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
  open: (venue: Venue) => Promise<string | null>,
): Promise<object> {
  const { place, configFile = from?.rules.source?.configFile ?? undefined } = call.options;
  const venue = await openVenue({ ...call.options, configFile });
  try {
    const id = await open(venue);
    call.signal.throwIfAborted();
    const session = await drivePair(venue, id);
    call.began(session.state.id);
    let before: PairState | null = null;
    const unsubscribe = session.subscribe(() => {
      for (const line of progressLines(before, session.state)) call.tell(line);
      before = session.state;
    });
    await seeThrough(session, call).finally(unsubscribe);
    return await describePair(place, readPair(place, session.state.id));
  } finally {
    await venue.bench.close();
  }
}

/** A key in the environment is not the user's word that an agent may spend it. */
async function wantedSeats(input: PairInput, { project, bench }: Venue): Promise<WantedSeats> {
  const [impl, review] = [input.impl, input.review].map((name) => (name === undefined ? name : parseSeatRef(name)));
  const offered = new Set([...Object.keys(project.config.seats), ...(await bench.detect())]);
  const other = [impl, review].find((ref) => ref && !offered.has(ref.seat));
  if (!other) return { impl, review };
  throw new CouncilError(
    `The seat ${other.seat} is neither installed nor configured.`,
    `Leave it out, or name one that is: ${[...offered].join(', ') || 'there is none'}.`,
  );
}
