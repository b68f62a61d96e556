import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { readText } from '../../record/files.ts';
import type { RecordSite } from '../../record/journal.ts';
import { isReview, listRuns } from '../../record/runs.ts';
import { describeFailure } from '../../seats/failure.ts';
import type { ErrorKind, PairError, SeatName } from './events.ts';
import { readInbox } from './messages.ts';
import {
  describePair,
  headOfSeat,
  type MessageResult,
  type PairResult,
  type PairSeatResult,
  seatResult,
} from './result.ts';
import type { PairState } from './state.ts';
import { readPair } from './store.ts';

export interface Listing extends PairResult {
  /** The other pairs that still have a worktree. */
  others: { run: string; task: string }[];
}

export interface Observation extends PairSeatResult {
  run: string;
  head: string;
  notes: string | null;
  turns: { run: string; status: string; started_at: string; text: string }[];
  inbox: MessageResult[];
}

export type ErrorResult = PairError & { run: string; seat: SeatName | null; at: string };

export async function listPair(site: RecordSite, run: string | null): Promise<Listing> {
  const state = readPair(site.folders, run);
  const others = allPairs(site)
    .filter(({ id, seats }) => id !== state.id && !(seats.impl.closedAt && seats.review.closedAt))
    .map(({ id, task }) => ({ run: id, task }));
  return { ...(await describePair(site.folders, state)), others };
}

export async function observeSeat(site: RecordSite, run: string | null, name: SeatName): Promise<Observation> {
  const { folders } = site;
  const state = readPair(folders, run);
  const seat = seatResult(folders, state, name);
  const turns = readSeatRuns(site, state, name).flatMap(({ state: child }) =>
    child.turns.map(({ status, startedAt, answer, failure }) => ({
      run: child.id,
      status,
      started_at: new Date(startedAt).toISOString(),
      text: failure ? describeFailure(failure) : (answer?.summary ?? ''),
    })),
  );
  const { messages: inbox } = readInbox(site, state.id, name);
  return {
    run: state.id,
    ...seat,
    head: await headOfSeat(state, name),
    notes: readText(seat.notes_file),
    turns,
    inbox,
  };
}

/** Of every stored pair, unless one is named; the newest pair first. */
export async function listErrors(
  site: RecordSite,
  run: string | null,
  kind?: ErrorKind,
): Promise<{ errors: ErrorResult[] }> {
  const pairs = run === null ? allPairs(site) : [readPair(site.folders, run)];
  const errors = pairs.flatMap(({ id, errors: own }) =>
    own.map((error) => ({ run: id, ...error, at: new Date(error.at).toISOString() })),
  );
  return { errors: errors.filter((error) => kind === undefined || error.kind === kind) };
}

/** The child runs that are still stored. */
export function readSeatRuns({ folders }: RecordSite, { seats }: PairState, seat: SeatName): Run[] {
  return seats[seat].runs.filter((id) => isReview(folders, id)).map((id) => readRun(folders, id));
}

function allPairs({ folders }: RecordSite): PairState[] {
  return listRuns(folders, ({ kind, parent }) => kind === 'pair' && parent === null).map(({ id }) =>
    readPair(folders, id),
  );
}
