import { setTimeout as sleep } from 'node:timers/promises';
import { CouncilError } from '../../common/errors.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import { workerOf } from '../../record/runs.ts';
import { hasEnded } from './agenda.ts';
import { type Collapse, type ErrorKind, type PairEvent, SEATS, type SeatName, type SeatStatus } from './events.ts';
import { readWords } from './messages.ts';
import type { PairState } from './state.ts';
import { changePair, readPair } from './store.ts';

export interface CollapseRequest {
  withSeats?: boolean;
  reason?: string;
  kind?: ErrorKind;
  /** How long a seat's driver gets to end its turn. */
  patienceMs?: number;
}

export interface CollapseResult {
  run: string;
  /** Null when both seats had ended, so that there was nothing to collapse. */
  reason: string | null;
  reason_kind: ErrorKind | null;
  ok: boolean;
  /** `skipped`: it had ended before. `left`: not asked for. `failed`: it is still working. */
  seats: { name: SeatName; result: 'ended' | 'skipped' | 'left' | 'failed'; state: SeatStatus }[];
}

const POLL_MS = 50;

/** No turn begins after this. With the seats, turns under way end too. Nothing is merged or removed. */
export async function collapsePair(
  site: RecordSite,
  run: string | null,
  request: CollapseRequest,
): Promise<CollapseResult> {
  const { folders, world } = site;
  const { withSeats = false, patienceMs = 10_000 } = request;
  const given = request.reason === undefined ? undefined : await readWords(request.reason, 'reason');
  const before = readPair(folders, run);
  const { id } = before;
  const isOver = ({ seats }: PairState): boolean => SEATS.every((seat) => hasEnded(seats[seat]));

  // The order is recorded first, so that the driver, or this command run again, finishes what it began.
  let state = await changePair(site, id, (now) => {
    if (isOver(now) || (now.collapse && (now.collapse.withSeats || !withSeats))) return [];
    return [{ type: 'collapsed', collapse: { ...reasonFor(now, given, request.kind), withSeats } }];
  });
  if (state.collapse && !before.collapse) {
    const { kind, reason } = state.collapse;
    await appendAudit(folders, { action: 'pair-collapse', run: id, kind, reason }, world);
  }
  for (const deadline = Date.now() + patienceMs; withSeats; await sleep(POLL_MS)) {
    state = await changePair(site, id, (now) => endSeats(now, workerOf(folders, id) !== null));
    if (isOver(state) || Date.now() >= deadline) break;
  }

  const seats = SEATS.map((name): CollapseResult['seats'][number] => {
    const now = hasEnded(state.seats[name]) ? 'ended' : withSeats ? 'failed' : 'left';
    return { name, result: hasEnded(before.seats[name]) ? 'skipped' : now, state: state.seats[name].status };
  });
  const ok = seats.every(({ result }) => result !== 'failed');
  return { run: id, reason: state.collapse?.reason ?? null, reason_kind: state.collapse?.kind ?? null, ok, seats };
}

/** The first collapse's reason stands. Before that, a seat's error fills in what the user leaves out. */
function reasonFor(
  state: PairState,
  given: string | undefined,
  kind: ErrorKind | undefined,
): Omit<Collapse, 'withSeats'> {
  if (state.collapse) return state.collapse;
  const earlier = state.seats.impl.error ?? state.seats.review.error;
  const reason = given ?? earlier?.reason;
  if (reason === undefined) throw new CouncilError('A collapse needs a reason.', 'Add --reason "why it ends".');
  return { reason, kind: kind ?? earlier?.kind ?? 'abandoned' };
}

/** A seat in mid-turn may still be writing, so only its driver can say that it has ended. */
function endSeats({ seats }: PairState, isDriven: boolean): PairEvent[] {
  const live = SEATS.filter((seat) => !hasEnded(seats[seat]) && !(isDriven && seats[seat].status === 'working'));
  return live.map((seat) => ({ type: 'moved', seat, status: 'collapsed' }));
}
