import { existsSync } from 'node:fs';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { ContextOptions, RunContext } from '../../engine/context.ts';
import { reopenContext } from '../../engine/context.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import type { JournalKind, RecordSite } from '../../record/journal.ts';
import { Journal } from '../../record/journal.ts';
import { pathsOf, runIds } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import type { RunPosition } from '../workflow.ts';
import type { Phase } from './plan/parse.ts';
import { advance, currentPhase, foldPhases, type PhaseEvent, type PhaseEventBody, type PhaseState } from './state.ts';

/** A phase run that this process alone may move. */
export interface LockedPhaseRun {
  readonly state: PhaseState;
  /** With `audit`, the step enters the audit chain first, so that none is ever missing there. */
  record(event: PhaseEventBody, audit?: { action: string; [detail: string]: unknown }): Promise<void>;
}

export const PHASE_JOURNAL: JournalKind<PhaseEvent, PhaseState> = {
  name: 'phase',
  fold: (events, before) => (before ? events.reduce(advance, before) : foldPhases(events)),
  summarize: summarizePhases,
};

export interface RunChoice {
  /** A run's id or the start of it. Without one, the checkout's active run. */
  runId?: string;
}

/** Each checkout of a repository has its own active run: its latest. */
export function findActiveRun(folders: Folders): Journal<PhaseEvent, PhaseState> | null {
  for (const id of runIds(folders)) {
    if (!existsSync(pathsOf(folders, id).log(PHASE_JOURNAL.name))) continue;
    const journal = new Journal(PHASE_JOURNAL, folders, id);
    if (journal.state.root === folders.repository?.root) return journal;
  }
  return null;
}

export async function readPhaseState(folders: Folders, { runId }: RunChoice = {}): Promise<PhaseState> {
  return (await openJournal(folders, runId)).state;
}

/** A run keeps the `--config` file, the `--prove` and the `--effort` that it was started with. */
export async function openPhaseContext(options: ContextOptions, choice: RunChoice): Promise<RunContext> {
  const { configFile, prove, effort, scripted } = await readPhaseState(options.folders, choice);
  return reopenContext(
    { configFile, effort },
    { ...options, scripted, flags: { ...(prove !== undefined && { prove }), ...options.flags } },
  );
}

/** Each step is one event, so a command that is killed has either taken it or not. A second command is refused. */
export async function withPhaseLock<T>(
  { folders, world }: RecordSite,
  { runId }: RunChoice,
  work: (locked: LockedPhaseRun) => Promise<T>,
): Promise<T> {
  const journal = await openJournal(folders, runId);
  if (journal.state.root !== folders.repository?.root) {
    throw new CouncilError(`Run ${journal.id} belongs to the checkout ${journal.state.root}.`, 'Run this there.');
  }
  try {
    journal.hold();
    return await work({
      get state() {
        return journal.state;
      },
      async record(event, audit) {
        if (audit) await appendAudit(folders, { ...audit, run: journal.id }, world);
        journal.append({ ...event, at: world.now() });
      },
    });
  } finally {
    journal.release();
  }
}

/** The phase that may be worked on now. */
export function requireOpenPhase(state: PhaseState): Phase {
  const phase = currentPhase(state);
  if (state.closed) throw new CouncilError(`Run ${state.id} is closed.`, 'Start another with `council phase init`.');
  if (state.hold) {
    throw new CouncilError(
      `${state.hold.phase} is on HOLD: ${oneLine(state.hold.rationale, 600)}`,
      'Stop and tell the user. Only a person goes on, with `council phase resume --reason TEXT`.',
      EXIT.fail,
    );
  }
  if (!phase) throw new CouncilError('Every phase of the plan is done.', 'End the run with `council phase close`.');
  return phase;
}

export function phasePosition({ closed, hold, current, worktree }: PhaseState, isWorkedOn: boolean): RunPosition {
  const holdsWork = worktree !== null;
  if (closed) return { state: 'closed', outcome: current === null ? 'pass' : 'inconclusive', isOpen: holdsWork };
  if (hold) return { state: 'hold', outcome: 'fail', isOpen: true };
  if (current === null) return { state: 'complete', outcome: 'pass', isOpen: holdsWork };
  // A builder seat goes on by itself, so a run that has one and no process was broken off.
  const state = isWorkedOn ? 'running' : holdsWork ? 'interrupted' : 'waiting';
  return { state, outcome: state, isOpen: true };
}

function summarizePhases(state: PhaseState): RunSummary {
  return {
    id: state.id,
    kind: 'phase',
    startedAt: state.startedAt,
    request: state.plan.title,
    preset: null,
    subject: state.current ?? 'all phases',
    outcome: phasePosition(state, false).outcome,
    overridden: Object.values(state.progress).some(({ done }) => done === 'accepted') && state.current === null,
    verdict: null,
    score: null,
    findings: state.carryforwards.length,
    parent: null,
  };
}

async function openJournal(folders: Folders, runId?: string): Promise<Journal<PhaseEvent, PhaseState>> {
  const journal = runId === undefined ? findActiveRun(folders) : new Journal(PHASE_JOURNAL, folders, runId);
  if (journal) return journal;
  throw new CouncilError('This checkout has no phase run.', 'Start one with `council phase init --plan FILE`.');
}
