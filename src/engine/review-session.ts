import { CouncilError, messageOf } from '../common/errors.ts';
import { onShutdown } from '../process/shutdown.ts';
import { checkFloor } from '../subject/floor/checks.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import { withSecretsOf } from '../subject/secrets/scope.ts';
import type { RunContext } from './context.ts';
import type { Desk } from './desk.ts';
import type { Stage } from './events.ts';
import { checkDoneWhen, recordChecks } from './floor.ts';
import type { Procedure } from './procedure.ts';
import { isWebRun } from './queries.ts';
import { refusalOf, unfinishedStage } from './refusals.ts';
import type { Run } from './run.ts';
import type { Intent, Session } from './session.ts';
import type { Sitting } from './sitting.ts';
import type { StoredRun } from './store/store.ts';
import { applyTriage } from './triage/apply.ts';
import type { Spares } from './turns/spares.ts';

export interface SessionOptions {
  context: RunContext;
  desk: Desk;
  procedure: Procedure;
  spares?: Spares;
  /** Runs each time that the review has been decided. */
  onDecided?: (run: Run) => Promise<void>;
}

/** Carries a review from wherever its record stands to a decision, and takes the user's intents on the way. */
export class ReviewSession implements Session {
  readonly run: Run;
  readonly #stored: StoredRun;
  readonly #options: SessionOptions;
  readonly #interrupt = new AbortController();
  /** Stages that the user called for. A round's number depends on what has happened by the time that it starts. */
  readonly #retries: Stage[] = [];
  readonly #questions: Stage['question'][] = [];
  readonly #forget: () => void;
  #sitting: Sitting | null = null;
  #work: Promise<void> = Promise.resolve();
  #busy = false;
  #closing: Promise<void> | null = null;

  constructor(stored: StoredRun, options: SessionOptions) {
    this.run = stored.run;
    this.#stored = stored;
    this.#options = options;
    this.#forget = onShutdown(() => this.close());
  }

  /** Starts work on whatever the run lacks, without asking failed seats again. */
  proceed(): void {
    if (this.#busy || this.#interrupt.signal.aborted) return;
    this.#busy = true;
    this.#work = withSecretsOf(this.run.state.subject, () => this.#conduct());
    // Whoever waits in `settled` gets the error; the room learns of it through the notice.
    this.#work.catch(() => {});
  }

  /** Proceeds, and asks again for every turn that did not finish. */
  resume(): void {
    const { participants, stages } = this.run.state;
    const open = stages.find(({ ended }) => !ended);
    for (const { id, replacedBy } of participants) {
      const stage = replacedBy === null ? unfinishedStage(this.run.state, id) : null;
      if (stage && (stage.name !== open?.name || stage.round !== open.round)) this.#queue(stage);
    }
    this.proceed();
  }

  refusal(intent: Intent): string | null {
    if (intent.type === 'round' && !this.#options.procedure.extraRound) return 'Only a council takes another round.';
    return refusalOf(this.run.state, intent, this.#busy);
  }

  send(intent: Intent): Promise<void> {
    return withSecretsOf(this.run.state.subject, () => this.#take(intent));
  }

  async #take(intent: Intent): Promise<void> {
    const refusal = this.refusal(intent);
    if (refusal) throw new CouncilError(refusal, `See the run with \`council show ${this.run.state.id}\`.`);
    if (intent.type === 'stop') this.#sitting?.panel.stop(intent.participant);
    else if (intent.type === 'retry') this.#retry(intent.participant);
    else if (intent.type === 'round') await this.#ask(intent.question, intent.finding);
    else if (intent.type !== 'label') {
      const { context, procedure } = this.#options;
      await applyTriage(this.run, intent, { folders: context.folders, decide: (state) => procedure.decide(state) });
    }
  }

  async settled(): Promise<void> {
    do await this.#work;
    while (this.#busy);
  }

  get isClosed(): boolean {
    return this.#closing !== null;
  }

  close(): Promise<void> {
    this.#closing ??= this.#shut();
    return this.#closing;
  }

  async #shut(): Promise<void> {
    this.#forget();
    this.#interrupt.abort();
    await Promise.allSettled([this.#sitting?.panel.close(), this.#work]);
    await this.#stored.close();
  }

  async #ask(question: string, finding: string | null): Promise<void> {
    if (question.trim() === '')
      throw new CouncilError('The question is empty.', 'Say what the council should look at.');
    this.#questions.push({ text: await maskSecrets(question.trim()), by: 'user', finding });
    this.proceed();
  }

  #retry(id: string): void {
    const stage = unfinishedStage(this.run.state, id);
    const participant = this.run.state.participants.find((one) => one.id === id);
    if (!stage || !participant) return;
    this.#sitting?.panel.revive(id);
    if (!this.#sitting?.recall(participant, stage)) this.#queue(stage);
    this.proceed();
  }

  #queue(stage: Stage): void {
    const same = this.#retries.find(({ name, round }) => name === stage.name && round === stage.round);
    if (same) same.only?.push(...(stage.only ?? []));
    else this.#retries.push(stage);
    this.#retries.sort((a, b) => a.round - b.round);
  }

  async #conduct(): Promise<void> {
    const { run } = this;
    const { signal } = this.#interrupt;
    try {
      await this.#deliberate(signal);
      if (signal.aborted) return run.emit({ type: 'ended', how: 'interrupted' });
      run.emit({ type: 'decided', decision: this.#options.procedure.decide(run.state) });
      await this.#options.onDecided?.(run);
      run.emit({ type: 'ended', how: 'finished' });
    } catch (error) {
      await this.#sitting?.panel.close();
      this.#sitting = null;
      const remedy = error instanceof CouncilError ? ` ${error.remedy}` : '';
      run.emit({ type: 'notice', text: `The review could not go on: ${messageOf(error)}${remedy}` });
      run.emit({ type: 'ended', how: 'interrupted' });
      throw error;
    } finally {
      this.#busy = false;
    }
    if (this.#retries.length + this.#questions.length > 0) this.proceed();
  }

  async #deliberate(signal: AbortSignal): Promise<void> {
    const { run } = this;
    const { context, procedure } = this.#options;
    if (run.state.checks.length === 0)
      await recordChecks(run, context, checkFloor(run.state.subject, procedure.forbidden));
    const commands = checkDoneWhen(run, context, signal);
    commands.catch(() => {});
    if (procedure.floorFirst) await commands;
    if (signal.aborted) return;
    for (let stage = this.#takeStage(); stage && !signal.aborted; stage = this.#takeStage()) {
      if (stage.name === 'synthesis') await commands;
      const sitting = this.#sitting ?? (await this.#sit());
      if (signal.aborted) break;
      await sitting.hold(stage, signal);
      if (signal.aborted) break;
    }
    await commands;
  }

  /** The open stage, or else the next one, which it opens. */
  #takeStage(): Stage | null {
    const { state } = this.run;
    const open = state.stages.find(({ ended }) => !ended);
    if (open) return open;
    const { procedure } = this.#options;
    let stage = this.#retries.shift() ?? procedure.nextStage(state);
    if (!stage && this.#questions.length > 0) stage = procedure.extraRound?.(state, this.#questions.shift()) ?? null;
    if (stage) this.run.emit({ type: 'stage-started', stage });
    return stage;
  }

  /** Triage and a reused result need no seat and no workspace, so these wait for the first stage. */
  async #sit(): Promise<Sitting> {
    const { context, desk, procedure, spares } = this.#options;
    const { subject, rules } = this.run.state;
    const [{ Sitting }, workspace] = await Promise.all([
      import('./sitting.ts'),
      isWebRun(rules.preset, subject) ? null : desk.workspaceOf(subject),
    ]);
    this.#sitting = new Sitting(this.run, context, procedure, workspace, spares);
    return this.#sitting;
  }
}
