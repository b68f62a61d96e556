import { CouncilError, EXIT } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { RunContext } from '../../engine/context.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { type HeldRun, holdRun } from '../../record/held-run.ts';
import { readLog } from '../../record/log.ts';
import { getPointer } from '../../record/pointers.ts';
import { findRun, pathsOf } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import type { Phase } from './plan/parse.ts';
import { advance, currentPhase, foldPhases, type PhaseEvent, type PhaseEventBody, type PhaseState } from './state.ts';

/** A phase run that this process alone may move. */
export interface Ledger {
  state: PhaseState;
  /** With `audit`, the step enters the audit chain first, so that none is ever missing there. */
  record(event: PhaseEventBody, audit?: { action: string; [detail: string]: unknown }): Promise<void>;
}

export interface RunChoice {
  /** A run's id or the start of it. Without one, the checkout's active run. */
  runId?: string;
}

/** Each checkout of a repository has its own active run. */
export function activeKey(folders: Folders): string {
  return `phase ${folders.repository?.root}`;
}

export async function readPhaseState(folders: Folders, { runId }: RunChoice = {}): Promise<PhaseState> {
  return foldPhases(readLog<PhaseEvent>(pathsOf(folders, await findPhaseRun(folders, runId)).log('phase')));
}

/** Each step is one event, so a command that is killed has either taken it or not. A second command is refused. */
export async function withLedger<T>(
  { folders, world }: RunContext,
  { runId }: RunChoice,
  work: (ledger: Ledger) => Promise<T>,
): Promise<T> {
  const held: HeldRun<PhaseEvent> = holdRun(folders, await findPhaseRun(folders, runId), 'phase');
  try {
    const ledger: Ledger = {
      state: foldPhases(held.events),
      async record(event, audit) {
        if (audit) await appendAudit(folders, { ...audit, run: held.id }, world);
        held.append({ ...event, at: world.now() });
        ledger.state = advance(ledger.state, event);
        held.summarize(summaryOf(ledger.state));
      },
    };
    if (ledger.state.root !== folders.repository?.root) {
      throw new CouncilError(`Run ${held.id} belongs to the checkout ${ledger.state.root}.`, 'Run this there.');
    }
    return await work(ledger);
  } finally {
    held.close();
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

export function summaryOf(state: PhaseState): RunSummary {
  const unfinished = state.closed ? 'interrupted' : 'running';
  const awaitsDelivery = !state.closed && state.worktree !== null;
  return {
    id: state.id,
    kind: 'phase',
    startedAt: state.startedAt,
    request: state.plan.title,
    preset: null,
    subject: state.current ?? 'all phases',
    outcome: state.current === null && !awaitsDelivery ? 'pass' : unfinished,
    overridden: Object.values(state.progress).some(({ done }) => done === 'accepted') && state.current === null,
    verdict: null,
    score: null,
    findings: state.carryforwards.length,
    parent: null,
  };
}

async function findPhaseRun(folders: Folders, runId?: string): Promise<string> {
  const id = runId === undefined ? await getPointer(folders, activeKey(folders)) : findRun(folders, runId, 'phase');
  if (id) return id;
  throw new CouncilError('This checkout has no phase run.', 'Start one with `council phase init --plan FILE`.');
}
