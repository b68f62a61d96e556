import type { World } from '../common/world.ts';
import type { ForbiddenPattern } from '../config/presets/preset.ts';
import type { Seat } from '../seats/seat.ts';
import type { Workspace } from '../subject/subject.ts';
import type { Answer } from './answers/answer.ts';
import type { AnswerForm } from './answers/form.ts';
import type { Decision } from './decision.ts';
import type { Participant, Stage } from './events.ts';
import type { RunState } from './state.ts';

/** One turn that is about to be asked. */
export interface TurnContext {
  state: RunState;
  stage: Stage;
  participant: Participant;
  shard: number;
  seat: Seat;
  /** Null in a web run, which has none. */
  workspace: Pick<Workspace, 'read' | 'paths'> | null;
  world: World;
}

/** All that sets one kind of review apart from another: a brief, an agenda and a pure decision rule. The engine does the rest. */
export interface Procedure<T extends Answer = Answer> {
  forbidden: ForbiddenPattern[];
  /** `done_when` ends before the first stage is chosen, instead of running beside it. */
  floorFirst?: boolean;
  /** From the state alone, so that a resumed run takes the same path as a new one. Null when it is time to decide. */
  nextStage(state: RunState): Stage | null;
  /** The stage that puts the user's question. Without it, the review takes none. */
  extraRound?(state: RunState, question: Stage['question']): Stage;
  /** The shards on which a participant speaks in a stage. Without it, all of them. */
  shardsOf?(state: RunState, stage: Stage, participant: Participant): number[];
  /** The participant is sent the subject alone, and may read no file. */
  withholdsFiles?(state: RunState, participant: Participant): boolean;
  formOf(participant: Participant): AnswerForm<T>;
  prompt(turnContext: TurnContext): string;
  /** Adds what code finds out about an answer, before it is checked and recorded. */
  examine?(answer: T, turnContext: TurnContext): T;
  /**
   * What the stage demands of an answer beyond its form: says what is missing, so that the seat is asked once more.
   * On the last try, that fails the turn.
   */
  check?(answer: T, turnContext: TurnContext, isLastTry: boolean): string | null | Promise<string | null>;
  decide(state: RunState): Decision;
}

/** The agenda of a review with one blind stage. */
export function oneStage(name: string): Procedure['nextStage'] {
  return ({ stages }) => (stages.length === 0 ? { name, round: 0 } : null);
}
