import { realWorld, type World } from '../../common/world.ts';
import type { Folders } from '../../config/folders.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { writeError } from '../../record/files.ts';
import { createRun, type HeldRun, holdRun } from '../../record/held-run.ts';
import { holderOf } from '../../record/lock.ts';
import { readLog } from '../../record/log.ts';
import { findRun, pathsOf, runId } from '../../record/runs.ts';
import { shareSecrets } from '../../subject/secrets/scope.ts';
import type { RunEvent, RunStart } from '../events.ts';
import { Run } from '../run.ts';
import { reviewEntry, summaryOf } from './summary.ts';

/** A run whose durable events are stored as they are emitted. Each time it finishes, it enters the audit chain. */
export interface StoredRun {
  run: Run;
  /** Waits for the audit record and lets go of the run. Safe to repeat. */
  close: () => Promise<void>;
}

interface Surroundings {
  folders: Folders;
  world: World;
}

/** A store that cannot be written never stops a review: the run goes on in memory, with a notice. */
export async function startRun(start: RunStart, { folders, world }: Surroundings): Promise<StoredRun> {
  const at = world.now();
  const started = (id: string): RunEvent => ({ ...start, type: 'started', run: id, at });
  try {
    const stored = keep(createRun(folders, 'review', world, started), { folders, world });
    shareSecrets(start.subject, stored.run.state.subject);
    return stored;
  } catch (error) {
    const run = new Run([started(runId(at, world.token()))], world);
    run.emit({ type: 'notice', text: noticeOf('This run is not stored.', error, folders) });
    return { run, close: async () => {} };
  }
}

/** Opens a stored run to go on with it; null is the latest. Refuses one that a live process holds. */
export async function reopenRun(idOrPrefix: string | null, { folders, world }: Surroundings): Promise<StoredRun> {
  return keep(holdRun<RunEvent>(folders, findRun(folders, idOrPrefix, 'review'), 'review'), { folders, world });
}

/** A stored run as it stands, even while another process writes it. What is emitted on it is not stored. */
export async function readRun(folders: Folders, idOrPrefix: string | null): Promise<Run> {
  const id = findRun(folders, idOrPrefix, 'review');
  const paths = pathsOf(folders, id);
  const isHeld = holderOf(paths.lock) !== null;
  const run = new Run(readLog<RunEvent>(paths.log('review')), realWorld);
  if (isHeld || run.state.status !== 'running') return run;
  // Its process was killed before it could say so.
  const at = run.events.at(-1)?.at ?? run.state.startedAt;
  return new Run([...run.events, { type: 'ended', how: 'interrupted', at }], realWorld);
}

function keep(held: HeldRun<RunEvent>, { folders, world }: Surroundings): StoredRun {
  const run = new Run(held.events, world);
  let summarized = '';
  let warned = false;
  let audited: Promise<void> = Promise.resolve();
  let closed: Promise<void> | undefined;

  const warn = (loss: string, error: unknown): void => {
    if (warned) return;
    warned = true;
    // Later, so that every listener hears the event that failed before it hears the notice.
    queueMicrotask(() => run.emit({ type: 'notice', text: noticeOf(loss, error, folders) }));
  };
  const store = (event?: RunEvent): void => {
    try {
      if (event) held.append(event);
      const summary = summaryOf(run.state);
      if (JSON.stringify(summary) !== summarized) held.summarize(summary);
      summarized = JSON.stringify(summary);
    } catch (error) {
      warn('This run is not fully stored.', error);
    }
  };

  store();
  const unsubscribe = run.subscribe((event, state) => {
    if (event.type === 'progress') return;
    store(event);
    if (event.type !== 'ended' || event.how !== 'finished' || state.scripted) return;
    audited = audited
      .then(() => appendAudit(folders, reviewEntry(state), world))
      .catch((error: unknown) => warn('This run is not in the audit chain.', error));
  });
  const close = async (): Promise<void> => {
    await audited;
    unsubscribe();
    held.close();
  };
  return { run, close: () => (closed ??= close()) };
}

function noticeOf(loss: string, error: unknown, folders: Folders): string {
  const { message, remedy } = writeError(error, folders.stateFolder);
  return `${loss} ${message} ${remedy}`;
}
