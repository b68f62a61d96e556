import { realWorld } from '../../common/world.ts';
import type { Folders } from '../../config/folders.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { writeError } from '../../record/files.ts';
import type { JournalKind, RecordSite } from '../../record/journal.ts';
import { Journal } from '../../record/journal.ts';
import { getPointer } from '../../record/pointers.ts';
import { findRun, REVIEW_LOG, runId, workerOf } from '../../record/runs.ts';
import { shareSecrets } from '../../subject/secrets/scope.ts';
import type { RunEvent, RunStart } from '../events.ts';
import { Run } from '../run.ts';
import type { RunState } from '../state.ts';
import { foldEvents, reduce } from '../state.ts';
import { reviewEntry, summaryOf } from './summary.ts';

/** A run whose durable events are stored as they are emitted. Each time it finishes, it enters the audit chain. */
export interface StoredRun {
  run: Run;
  /** Waits for the audit record and lets go of the run. Safe to repeat. */
  close: () => Promise<void>;
}

const REVIEW_JOURNAL: JournalKind<RunEvent, RunState> = {
  name: REVIEW_LOG,
  fold: (events, before) => (before ? events.reduce(reduce, before) : foldEvents(events)),
  summarize: summaryOf,
};

/** A store that cannot be written never stops a review: the run goes on in memory, with a notice. */
export function startRun(start: RunStart, site: RecordSite): StoredRun {
  const { folders, world } = site;
  const at = world.now();
  const started = (id: string): RunEvent => ({ ...start, type: 'started', run: id, at });
  try {
    const stored = keep(Journal.create(REVIEW_JOURNAL, site, started), site);
    shareSecrets(start.subject, stored.run.state.subject);
    return stored;
  } catch (error) {
    const run = new Run([started(runId(at, world.token()))], world);
    run.emit({ type: 'notice', text: noticeOf('This run is not stored.', error, folders) });
    return { run, close: async () => {} };
  }
}

/** Opens a stored run to go on with it. Refuses one that a live process holds. */
export function reopenRun(idOrPrefix: string | null, site: RecordSite): StoredRun {
  const stored = keep(new Journal(REVIEW_JOURNAL, site.folders, idOrPrefix).hold(), site);
  endIfKilled(stored.run);
  return stored;
}

/** A stored run as it stands, even while another process writes it. What is emitted on it is not stored. */
export function readRun(folders: Folders, idOrPrefix: string | null): Run {
  const id = findRun(folders, idOrPrefix, REVIEW_LOG);
  const isHeld = workerOf(folders, id) !== null;
  const { events, state } = new Journal(REVIEW_JOURNAL, folders, id);
  const run = new Run(events, realWorld, state);
  if (!isHeld) endIfKilled(run);
  return run;
}

/** The run that a pointer names. Null when it is gone or damaged, which costs no more than a review asked again. */
export async function readPointedRun(folders: Folders, key: string): Promise<Run | null> {
  try {
    const id = await getPointer(folders, key);
    return id === null ? null : readRun(folders, id);
  } catch {
    return null;
  }
}

/** For a run that no other process holds: one that still says `running` was killed before it could say so. */
function endIfKilled(run: Run): void {
  if (run.state.status === 'running') run.emit({ type: 'ended', how: 'interrupted' }, run.events.at(-1)?.at);
}

function keep(journal: Journal<RunEvent, RunState>, { folders, world }: RecordSite): StoredRun {
  const run = new Run(journal.events, world, journal.state);
  let warned = false;
  let audited: Promise<void> = Promise.resolve();
  let closed: Promise<void> | undefined;

  const warn = (loss: string, error: unknown): void => {
    if (warned) return;
    warned = true;
    // Later, so that every listener hears the event that failed before it hears the notice.
    queueMicrotask(() => run.emit({ type: 'notice', text: noticeOf(loss, error, folders) }));
  };
  const unsubscribe = run.subscribe((event, state) => {
    if (event.type === 'progress') return;
    try {
      journal.append(event);
    } catch (error) {
      warn('This run is not fully stored.', error);
    }
    if (event.type !== 'ended' || event.how !== 'finished' || state.scripted || state.imported) return;
    audited = audited
      .then(() => appendAudit(folders, reviewEntry(state), world))
      .catch((error: unknown) => warn('This run is not in the audit chain.', error));
  });
  const close = async (): Promise<void> => {
    await audited;
    unsubscribe();
    journal.release();
  };
  return { run, close: () => (closed ??= close()) };
}

function noticeOf(loss: string, error: unknown, folders: Folders): string {
  const { message, remedy } = writeError(error, folders.stateFolder);
  return `${loss} ${message} ${remedy}`;
}
