import { join } from 'node:path';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { JournalKind, RecordSite } from '../../record/journal.ts';
import { Journal } from '../../record/journal.ts';
import { pathsOf } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { type Entry, type PairEvent, type PairStart, SEATS, type SeatName } from './events.ts';
import { pairPosition } from './outcome.ts';
import { foldPair, type PairState } from './state.ts';

/** Any terminal can take part in a pair, so every step is a `change`. The process that holds the run gives the seats their turns. */
export type PairJournal = Journal<Entry, PairState>;

const PAIR_JOURNAL: JournalKind<Entry, PairState> = { name: 'pair', fold: foldPair, summarize: summarizePair };

export function createPair(site: RecordSite, start: PairStart): void {
  const first = (): Entry => ({ at: site.world.now(), events: [{ type: 'started', ...start }] });
  Journal.create(PAIR_JOURNAL, site, first, start.id);
}

/** Null is the latest pair. */
export function openPair(folders: Folders, idOrPrefix: string | null): PairJournal {
  return new Journal(PAIR_JOURNAL, folders, idOrPrefix);
}

export function readPair(folders: Folders, idOrPrefix: string | null): PairState {
  return openPair(folders, idOrPrefix).state;
}

/** Decides on the latest state, and stores the events together. */
export function changePair(
  { folders, world }: RecordSite,
  pair: PairJournal | string,
  decide: (state: PairState) => PairEvent[],
): Promise<PairState> {
  return (typeof pair === 'string' ? openPair(folders, pair) : pair).change((state) => {
    const events = decide(state);
    return events.length > 0 ? { at: world.now(), events } : null;
  });
}

export function notesFile(folders: Folders, id: string, seat: SeatName): string {
  return join(pathsOf(folders, id).folder, `${seat}-notes.md`);
}

function summarizePair(state: PairState): RunSummary {
  const head = state.seats.impl.closedAt ?? state.rounds.at(-1)?.commit ?? '';
  return {
    id: state.id,
    kind: 'pair',
    startedAt: state.startedAt,
    request: oneLine(state.task, 200),
    preset: null,
    subject: SEATS.map((seat) => state.seats[seat].participant.label).join(' + '),
    outcome: pairPosition(state, head, false).outcome,
    overridden: false,
    verdict: null,
    score: null,
    findings: state.verdicts.at(-1)?.findings.length ?? 0,
    parent: null,
  };
}
