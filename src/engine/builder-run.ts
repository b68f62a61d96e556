import { commitWork } from '../builders/commit.ts';
import { withSecretsMasked } from '../builders/masks/turn.ts';
import type { Worktree } from '../builders/worktree.ts';
import type { SeatRef } from '../config/config.ts';
import type { Failure } from '../seats/failure.ts';
import type { Answer } from './answers/answer.ts';
import type { AnswerForm } from './answers/form.ts';
import { requireWrites } from './builder.ts';
import type { RunContext } from './context.ts';
import type { Participant } from './events.ts';
import type { Run } from './run.ts';
import { runStartOf } from './run-start.ts';
import { findStandIn, replaceParticipant } from './stand-in.ts';
import type { StoredRun } from './store/store.ts';
import { startRun } from './store/store.ts';
import { type Question, TurnRunner } from './turns/turn-runner.ts';

export interface BuilderTurn<T extends Answer> extends Omit<Question<T>, 'participant' | 'terms' | 'shard'> {
  worktree: Worktree;
  form: AnswerForm<T>;
  /** The checks that it may run. The caller has made sure that they are trusted. */
  commands: readonly string[];
  /** Who will review the work, where that is settled. */
  reviewer?: SeatRef | null;
  /** The message of council's commit. */
  message: (answer: T) => string;
}

/** `head` holds the turn's work. After a failure, whatever was written stays in the worktree, uncommitted. */
export type Built<T> = { answer: T; head: string } | { failure: Failure };

/** The stored run that holds a builder's turns. */
export class BuilderRun {
  readonly run: Run;
  readonly turns: TurnRunner;
  /** Who builds: a stand-in, once a seat that nobody named has proved absent. */
  builder: Participant;
  readonly #stored: StoredRun;
  readonly #context: RunContext;

  constructor(stored: StoredRun, builder: Participant, context: RunContext) {
    this.run = stored.run;
    this.builder = builder;
    this.#stored = stored;
    this.#context = context;
    this.run.emit({ type: 'seated', participants: [builder] });
    this.turns = new TurnRunner(this.run, context.seatRegistry, context.project.config);
  }

  /** Stores a new run for a builder's turns. */
  static start(start: Parameters<typeof runStartOf>[0], builder: Participant, context: RunContext): BuilderRun {
    return new BuilderRun(startRun(runStartOf(start, context), context), builder, context);
  }

  /** One turn with write access, then the write guard and council's commit. A breach is thrown as a WriteGuardError. */
  async ask<T extends Answer>(turnOf: () => BuilderTurn<T>, signal?: AbortSignal): Promise<Built<T>> {
    const { run, builder } = this;
    const { folders, world, seatRegistry } = this.#context;
    const audit = { folders, world, run: run.state.parent };
    await requireWrites(audit);
    const { worktree, form, commands, message, reviewer, ...question } = turnOf();
    const terms = { folder: worktree.folder, access: 'write', form, commands } as const;
    const interrupt = (): void => void this.turns.close();
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    const asked = await withSecretsMasked(worktree, folders, () =>
      this.turns.ask({ ...question, participant: builder, shard: 0, terms }),
    ).finally(() => signal?.removeEventListener('abort', interrupt));
    if ('answer' in asked) {
      return { answer: asked.answer, head: await commitWork(worktree, message(asked.answer), audit) };
    }
    const standIn = await findStandIn(run.state, builder, seatRegistry, reviewer);
    if (!standIn) return asked;
    this.builder = replaceParticipant(run, builder, standIn, seatRegistry);
    return this.ask(turnOf, signal);
  }

  async close(how: 'finished' | 'interrupted'): Promise<void> {
    await this.turns.close();
    this.run.emit({ type: 'ended', how });
    await this.#stored.close();
  }
}
