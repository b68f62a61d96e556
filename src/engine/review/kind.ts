import type { World } from '../../common/world.ts';
import type { ForbiddenPattern } from '../../config/presets/preset.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Seat } from '../../seats/seat.ts';
import type { Shard, Subject, Workspace } from '../../subject/subject.ts';
import type { Answer } from '../answers/answer.ts';
import type { AnswerForm } from '../answers/form.ts';
import type { RunContext } from '../context.ts';
import type { Decision } from '../decision.ts';
import type { Lineage, Participant, Rules, Stage } from '../events.ts';
import type { Run } from '../run.ts';
import type { RunState } from '../state.ts';

/** What a caller asks a kind of review for. */
export interface ReviewOrder<Input> {
  subject: Subject;
  request: string;
  /** What is particular to the kind, such as the rail's `--p0`. */
  input: Input;
  /** The workflow's run that this review belongs to. */
  parent?: string;
  /** That workflow's rules, in place of those that the context gives now. */
  rules?: Rules;
  ci?: boolean;
  acceptNewWaivers?: boolean;
  /** Prove, even where the rules do not say so. */
  prove?: boolean;
  /** The workflow's last review of the same work, whose reproduced findings stay open until their scripts pass. */
  previous?: string | null;
}

/** What a kind of review settles before any seat is asked. */
export interface ReviewSetup<Terms> {
  participants: Participant[];
  /** What the run is listed as, where the caller has no words for it. */
  request?: string;
  /** Stored with the run, so that prompts and decisions need nothing else. */
  terms: Terms;
  /** What it changes in the usual rules, such as the quorum or the author. */
  rules?: Partial<Rules>;
  notes?: string[];
  /** Without them, the members are sent every file that the lineage does not carry over. */
  shards?: Shard[];
  /** The run that this one takes answers or findings from. */
  earlier?: { run: Run; lineage: Lineage; findings: () => Promise<Finding[]> };
}

/** One turn that is about to be asked. */
export interface TurnContext<Terms = unknown> {
  state: RunState<Terms>;
  stage: Stage;
  participant: Participant;
  shard: number;
  /** What the participant can take in during this turn. */
  seat: Pick<Seat, 'contextTokens' | 'readsFiles'>;
  /** Null in a web run, which has none. */
  workspace: Pick<Workspace, 'read' | 'paths'> | null;
  world: World;
}

/** How a kind of review goes on from its record: an agenda, prompts and a pure decision rule. */
export interface Procedure<Terms = unknown, T extends Answer = Answer> {
  /** Its workflow's name in the registry. */
  name: string;
  /** From the state alone, so that a resumed run takes the same path as a new one. Null when it is time to decide. */
  nextStage(state: RunState<Terms>): Stage | null;
  /** The stage that puts the user's question. Without it, the review takes none. */
  extraRound?(state: RunState<Terms>, question: Stage['question']): Stage;
  /** Whether the chairman speaks in this stage, and rules. In any other, the members speak. */
  isChairmans?(stage: Stage): boolean;
  /** Whether the stage needs the results of `done_when`, which otherwise runs beside it. */
  waitsForChecks?(stage: Stage): boolean;
  /** The shards on which a participant speaks in a stage. Without it, all of them. */
  shardsOf?(state: RunState<Terms>, stage: Stage, participant: Participant): number[];
  /** The participant is sent the subject alone, and may read no file. */
  withholdsFiles?(state: RunState<Terms>, participant: Participant): boolean;
  /** The patterns that the floor looks for, where they are not those of the code-review preset. */
  forbidden?(state: RunState<Terms>): ForbiddenPattern[] | undefined;
  /** It is meant to be quick, so it runs no script whatever the configuration says. */
  skipsProofs?: boolean;
  /** One for all of a participant's turns, since some seats fix their schema when a conversation opens. */
  formOf(participant: Participant, subject: Subject): AnswerForm<T>;
  /** The parts of that form which the turn's prompt asks for. Without it, all of them. */
  partsOf?(turn: TurnContext<Terms>): string[];
  prompt(turn: TurnContext<Terms>): string;
  /** Adds what code finds out about an answer, before it is checked and recorded. */
  examine?(answer: T, turn: TurnContext<Terms>): T;
  /**
   * What the stage demands of an answer beyond its form: says what is missing, so that the seat is asked once more.
   * On the last try, that fails the turn.
   */
  check?(answer: T, turn: TurnContext<Terms>, isLastTry: boolean): string | null | Promise<string | null>;
  decide(state: RunState<Terms>): Decision;
  /** Runs each time that the review has been decided. */
  onDecided?(run: Run, context: RunContext): Promise<void>;
  /** Runs before a stored review goes on. */
  onReopened?(run: Run, context: RunContext): Promise<void>;
}

/** All that sets one kind of review apart from another. The runner does the rest. */
export interface ReviewKind<Input, Terms = unknown, T extends Answer = Answer> extends Procedure<Terms, T> {
  /** `done_when` is not this review's to run: it is meant to be quick, or its workflow runs the checks. */
  skipsDoneWhen?: boolean;
  /** Chooses the seats and settles the terms. It asks no model and stores nothing. */
  setUp(order: ReviewOrder<Input> & { rules: Rules }, context: RunContext): Promise<ReviewSetup<Terms>>;
}

/** The agenda of a review with one blind stage, which it skips when there is nothing to read or nobody to ask. */
export function oneStage(name: string): Procedure['nextStage'] {
  return ({ stages, shards, participants }) =>
    stages.length === 0 && shards.length > 0 && participants.length > 0 ? { name, round: 0 } : null;
}

export function formFor(
  procedure: Procedure,
  participant: Participant,
  { rules, subject }: Pick<RunState, 'rules' | 'subject'>,
): AnswerForm {
  const form = procedure.formOf(participant, subject);
  return rules.prove ? form.withProofs() : form;
}
