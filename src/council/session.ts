import { CouncilError, messageOf } from '../common/errors.ts';
import type { Preset } from '../config/preset.ts';
import type { Desk } from '../engine/desk.ts';
import type { Stage } from '../engine/events.ts';
import { checkDoneWhen, recordChecks } from '../engine/floor.ts';
import { isWebRun } from '../engine/queries.ts';
import type { Run } from '../engine/run.ts';
import type { Intent, Session } from '../engine/session.ts';
import type { StoredRun } from '../engine/store.ts';
import { applyTriage } from '../engine/triage.ts';
import type { Venue } from '../engine/venue.ts';
import { onShutdown } from '../process/shutdown.ts';
import { checkFloor } from '../subject/floor.ts';
import { maskSecrets } from '../subject/secrets.ts';
import { extraRound, nextStage } from './agenda.ts';
import { decideCouncil } from './gate.ts';
import { councilRefusal, unfinishedStage } from './refusals.ts';
import type { Sitting } from './sitting.ts';

export interface SessionOptions {
  venue: Venue;
  desk: Desk;
  preset: Preset;
  /** Runs each time that the council has decided. */
  onDecided: (run: Run) => Promise<void>;
}

/** Carries a council from wherever its record stands to a decision, and takes the user's intents on the way. */
export class CouncilSession implements Session {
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
    this.#work = this.#conduct();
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
    return councilRefusal(this.run.state, intent, this.#busy);
  }

  async send(intent: Intent): Promise<void> {
    const refusal = this.refusal(intent);
    if (refusal) throw new CouncilError(refusal, `See the run with \`council show ${this.run.state.id}\`.`);
    if (intent.type === 'stop') this.#sitting?.panel.stop(intent.participant);
    else if (intent.type === 'retry') this.#retry(intent.participant);
    else if (intent.type === 'round') await this.#ask(intent.question, intent.finding);
    else await applyTriage(this.run, intent, { place: this.#options.venue.place, decide: decideCouncil });
  }

  async settled(): Promise<void> {
    do await this.#work;
    while (this.#busy);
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
      run.emit({ type: 'decided', decision: decideCouncil(run.state) });
      await this.#options.onDecided(run);
      run.emit({ type: 'ended', how: 'finished' });
    } catch (error) {
      await this.#sitting?.panel.close();
      this.#sitting = null;
      const remedy = error instanceof CouncilError ? ` ${error.remedy}` : '';
      run.emit({ type: 'notice', text: `The council could not go on: ${messageOf(error)}${remedy}` });
      run.emit({ type: 'ended', how: 'interrupted' });
      throw error;
    } finally {
      this.#busy = false;
    }
    if (this.#retries.length + this.#questions.length > 0) this.proceed();
  }

  async #deliberate(signal: AbortSignal): Promise<void> {
    const { run } = this;
    const { venue, preset } = this.#options;
    if (run.state.checks.length === 0) await recordChecks(run, venue, checkFloor(run.state.subject, preset.forbidden));
    const commands = checkDoneWhen(run, venue, signal);
    commands.catch(() => {});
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
    let stage = this.#retries.shift() ?? nextStage(state);
    if (!stage && this.#questions.length > 0) stage = extraRound(state, this.#questions.shift());
    if (stage) this.run.emit({ type: 'stage-started', stage });
    return stage;
  }

  /** Triage and a reused result need no seat and no workspace, so these wait for the first stage. */
  async #sit(): Promise<Sitting> {
    const { venue, desk, preset } = this.#options;
    const { subject } = this.run.state;
    const [{ Sitting }, workspace] = await Promise.all([
      import('./sitting.ts'),
      isWebRun(preset, subject) ? null : desk.workspaceOf(subject),
    ]);
    this.#sitting = new Sitting(this.run, venue, preset, workspace);
    return this.#sitting;
  }
}
