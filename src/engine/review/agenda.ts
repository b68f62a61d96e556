import type { Stage } from '../events.ts';
import { requestedStage, secondTryStage } from '../proofs/requests.ts';
import type { Run } from '../run.ts';
import type { Procedure } from './kind.ts';

/** The order of a review's stages: one left open, the user's retries, the procedure's own, then what else the user asked for. */
export class Agenda {
  readonly #run: Run;
  readonly #procedure: Procedure;
  readonly #retries: Stage[] = [];
  /** Not stages yet, since a round's number depends on what has happened by the time that it starts. */
  readonly #questions: Stage['question'][] = [];
  readonly #toProve: string[] = [];

  constructor(run: Run, procedure: Procedure) {
    this.#run = run;
    this.#procedure = procedure;
  }

  /** Whether the user has called for a stage that has not begun. */
  get hasCalls(): boolean {
    return this.#retries.length + this.#questions.length + this.#toProve.length > 0;
  }

  /** Opens each stage in turn. The caller ends one before it takes the next. */
  *stages(signal: AbortSignal): Generator<Stage> {
    while (!signal.aborted) {
      const stage = this.#run.state.stages.find(({ ended }) => !ended) ?? this.#openNext();
      if (!stage) return;
      yield stage;
    }
  }

  addRetry(stage: Stage): void {
    const same = this.#retries.find(({ name, round }) => name === stage.name && round === stage.round);
    if (same) same.only?.push(...(stage.only ?? []));
    else this.#retries.push(stage);
    this.#retries.sort((a, b) => a.round - b.round);
  }

  addQuestion(question: Stage['question']): void {
    this.#questions.push(question);
  }

  addProofs(findings: readonly string[]): void {
    this.#toProve.push(...findings);
  }

  #openNext(): Stage | null {
    const { state } = this.#run;
    const procedure = this.#procedure;
    let stage = this.#retries.shift() ?? procedure.nextStage(state);
    // A seat sees its failed script before anyone rules on the finding.
    if (!stage || (procedure.isChairmans?.(stage) && !stage.only)) stage = secondTryStage(state) ?? stage;
    stage ??= requestedStage(state, this.#toProve.splice(0));
    if (!stage && this.#questions.length > 0) stage = procedure.extraRound?.(state, this.#questions.shift()) ?? null;
    if (stage) this.#run.emit({ type: 'stage-started', stage });
    return stage;
  }
}
