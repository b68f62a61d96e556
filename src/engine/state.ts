import type { Finding } from '../findings/finding.ts';
import type { Failure } from '../seats/failure.ts';
import type { Wait } from '../seats/seat.ts';
import type { FloorCheck } from '../subject/subject.ts';
import type { Answer } from './answers/answer.ts';
import type { Remains } from './answers/form.ts';
import type { Decision, Override } from './decision.ts';
import type { Action, Participant, ProofTask, RunEvent, RunStart, Stage, Trail, TurnFacts, TurnKey } from './events.ts';

export interface Turn extends TurnKey, TurnFacts, Remains {
  status: 'running' | 'answered' | 'failed';
  prompt: string;
  activity: string | null;
  /** Only while it runs. */
  wait: Wait | null;
  trail: Trail;
  /** When the seat last sent anything. */
  heardAt: number;
  answer: Answer | null;
  failure: Failure | null;
  startedAt: number;
  endedAt: number | null;
  /** The index of the stage in which it was asked. */
  stageIndex: number;
}

/** A run's events, folded. Parts that an event leaves alone keep their identity. */
export interface RunState<Terms = unknown> extends RunStart<Terms> {
  id: string;
  /** A stored run that still says `running` was killed, unless another process holds it. */
  status: 'running' | 'finished' | 'interrupted';
  startedAt: number;
  endedAt: number | null;
  /** The time that its finished stretches of work took, and the start of the one in hand. */
  workedMs: number;
  workingSince: number | null;
  participants: Participant[];
  stages: (Stage & { ended: boolean })[];
  /** Every attempt, oldest first. While a turn runs, `raw` is its text so far: untrusted and not yet masked. */
  turns: Turn[];
  checks: FloorCheck[];
  /** Those of the work in hand. */
  proofTasks: ProofTask[];
  findings: Finding[];
  /** The ids of findings that the user raised and took back. Seats may have seen them, so no other finding gets one. */
  retiredIds?: string[];
  decision: Decision | null;
  override: Override | null;
  /** What the user did and has not undone, oldest first. */
  actions: Action[];
  notices: string[];
}

const NO_TRAIL: Trail = { entries: [], dropped: 0 };
const WAITING = { queued: 'queued', retry: 'waiting to retry' };

export type StartedEvent = Extract<RunEvent, { type: 'started' }>;

export function startState({ type: _type, run, at, ...start }: StartedEvent): RunState {
  return {
    ...start,
    id: run,
    status: 'running',
    startedAt: at,
    endedAt: null,
    workedMs: start.imported?.workedMs ?? 0,
    workingSince: at,
    participants: [],
    stages: [],
    turns: [],
    checks: [],
    proofTasks: [],
    findings: [],
    decision: null,
    override: null,
    actions: [],
    notices: [],
  };
}

export function foldEvents([started, ...rest]: readonly RunEvent[]): RunState {
  if (started?.type !== 'started') throw new Error('A run begins with its `started` event.');
  return rest.reduce(reduce, startState(started));
}

/** Holds no rules: every decision arrives in an event. */
export function reduce(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case 'started':
      return startState(event);
    case 'seated':
      return { ...state, participants: event.participants };
    case 'stage-started':
      return {
        ...atWork(state, event.at),
        stages: [...state.stages, { ...event.stage, ended: false }],
      };
    case 'stage-ended':
      return withFindings(
        { ...state, stages: state.stages.map((stage) => ({ ...stage, ended: true })) },
        event.findings,
      );
    case 'turn-started':
      return { ...atWork(state, event.at), turns: [...state.turns, newTurn(state, event)] };
    case 'progress':
      return withTurn(state, event.turn, (turn) => progressOf(turn, event));
    case 'turn-answered':
    case 'turn-failed': {
      const { type, turn, at, ...result } = event;
      const status = type === 'turn-answered' ? 'answered' : 'failed';
      return withTurn(state, turn, () => ({
        ...result,
        status,
        activity: null,
        wait: null,
        trail: NO_TRAIL,
        heardAt: at,
        endedAt: at,
      }));
    }
    case 'checked':
      return withFindings(
        { ...state, checks: upsert(state.checks, event.checks, (check) => check.name) },
        event.findings,
      );
    case 'proving':
      return { ...state, proofTasks: upsert(state.proofTasks, [event.task], ({ id }) => id) };
    case 'findings':
      return withFindings(state, event.findings);
    case 'decided':
      return { ...state, decision: event.decision };
    case 'acted': {
      const { action } = event;
      const override = action.type === 'override' ? action.override : state.override;
      return withFindings({ ...state, override, actions: [...state.actions, action] }, event.findings);
    }
    case 'undone': {
      const last = state.actions.at(-1);
      const override = last?.type === 'override' ? last.before : state.override;
      const undone = { ...state, override, actions: state.actions.slice(0, -1) };
      return withFindings(last?.type === 'raise' ? withoutFinding(undone, last.finding) : undone, event.findings);
    }
    case 'amended':
      return { ...state, rules: event.rules };
    case 'override-lapsed':
      return { ...state, override: null, actions: state.actions.filter(({ type }) => type !== 'override') };
    case 'notice':
      return { ...state, notices: [...state.notices, event.text] };
    case 'ended':
      return {
        ...state,
        status: event.how,
        endedAt: event.at,
        workedMs: workTime(state, event.at),
        workingSince: null,
        proofTasks: [],
      };
  }
}

export function turnId({ participant, stage, round, shard, attempt }: TurnKey): string {
  return `${participant}/${stage}/${round}/${shard}/${attempt}`;
}

/** How long the run has been at work. The time between one round and the user's next question is no part of it. */
export function workTime({ workedMs, workingSince }: RunState, now: number): number {
  return workedMs + Math.max(0, now - (workingSince ?? now));
}

function atWork(state: RunState, at: number): RunState {
  return { ...state, status: 'running', endedAt: null, workingSince: state.workingSince ?? at };
}

function newTurn(state: RunState, { turn, prompt, at }: Extract<RunEvent, { type: 'turn-started' }>): Turn {
  return {
    ...turn,
    status: 'running',
    prompt,
    raw: '',
    activity: null,
    wait: null,
    trail: NO_TRAIL,
    heardAt: at,
    answer: null,
    failure: null,
    usage: null,
    model: null,
    payer: null,
    startedAt: at,
    endedAt: null,
    stageIndex: state.stages.length - 1,
  };
}

function progressOf(turn: Turn, { progress, at }: Extract<RunEvent, { type: 'progress' }>): Partial<Turn> {
  const heard = { wait: null, heardAt: at };
  switch (progress.type) {
    case 'waiting':
      return { heardAt: at, wait: progress.wait, activity: progress.wait && WAITING[progress.wait.why] };
    case 'activity':
      return { ...(progress.isAssumed ? { wait: null } : heard), activity: progress.activity };
    case 'trail': {
      const last = progress.trail.entries.at(-1);
      return { trail: progress.trail, ...(last?.kind === 'step' && { ...heard, activity: last.text }) };
    }
    case 'reset':
      return { ...heard, raw: '' };
    case 'text':
      return { ...heard, raw: turn.raw + progress.text, activity: null };
  }
}

function withTurn(state: RunState, key: TurnKey, change: (turn: Turn) => Partial<Turn>): RunState {
  const id = turnId(key);
  const index = state.turns.findLastIndex((turn) => turnId(turn) === id);
  const turn = state.turns[index];
  return turn ? { ...state, turns: state.turns.with(index, { ...turn, ...change(turn) }) } : state;
}

function withFindings(state: RunState, changed: Finding[]): RunState {
  return changed.length === 0
    ? state
    : { ...state, findings: upsert(state.findings, changed, (finding) => finding.id) };
}

function withoutFinding(state: RunState, id: string): RunState {
  const findings = state.findings.filter((finding) => finding.id !== id);
  return { ...state, findings, retiredIds: [...(state.retiredIds ?? []), id] };
}

function upsert<T>(items: T[], changed: T[], keyOf: (item: T) => string): T[] {
  return [...new Map([...items, ...changed].map((item) => [keyOf(item), item])).values()];
}
