import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '../../common/text.ts';
import type { Config } from '../../config/config.ts';
import { spellSeatRef } from '../../config/config.ts';
import { type Failure, type FailureKind, failure } from '../../seats/failure.ts';
import type { JsonSchema, SeatRegistry, TurnProgress, TurnResult } from '../../seats/seat.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import type { Answer } from '../answers/answer.ts';
import { type ReplyReading, readCutOff } from '../answers/form.ts';
import { maskAnswer } from '../answers/mask.ts';
import type { Participant, TurnKey } from '../events.ts';
import { renderPrompt } from '../prompts/render.ts';
import { BYTES_PER_TOKEN } from '../review/shard-plan.ts';
import type { Run } from '../run.ts';
import { seatNotices } from '../seating.ts';
import type { Turn } from '../state.ts';
import { ConversationPool, type ConversationTerms } from './conversation-pool.ts';
import { Conversations } from './conversations.ts';
import { askWithin } from './deadline.ts';
import { Retries } from './retries.ts';
import { TrailKeeper } from './trail.ts';
import { type Exchange, transcriptOf } from './transcript.ts';

export interface Question<T extends Answer> {
  participant: Participant;
  stage: string;
  round: number;
  shard: number;
  terms: ConversationTerms<T>;
  prompt: string;
  /** Where the prompt asks for less than the conversation's form holds. */
  schema?: JsonSchema;
  /** Adds what code finds out about an answer. */
  examine?: (answer: T) => T;
  /** What this stage demands beyond the form: says what is missing, or null. */
  check?: (answer: T, isLastTry: boolean) => string | null | Promise<string | null>;
}

export type Asked<T> = { answer: T } | { failure: Failure };

type TurnLimits = Pick<Config, 'timeout' | 'idle_timeout' | 'max_tokens'>;

/** After one of these, a participant's other turns would fail alike, so they are not sent. */
const LASTING: ReadonlySet<FailureKind> = new Set(['not_installed', 'logged_out', 'quota', 'model_unknown']);
const LONGEST_ECHO = 4000;

/** Puts questions to participants, and records each attempt in the run. */
export class TurnRunner {
  readonly #run: Run;
  readonly #seatRegistry: SeatRegistry;
  readonly #limits: TurnLimits;
  readonly #conversations: Conversations;
  readonly #stops = new Map<string, AbortController>();
  /** By seat and model: the end of a pause that one turn was told of, which holds for all. */
  readonly #pauses = new Map<string, number>();
  #closed = false;

  constructor(run: Run, seatRegistry: SeatRegistry, limits: TurnLimits, pool = new ConversationPool(seatRegistry)) {
    this.#run = run;
    this.#seatRegistry = seatRegistry;
    this.#limits = limits;
    this.#conversations = new Conversations(pool);
  }

  /** Gets a conversation ready ahead of its first turn. */
  prepare(participant: Participant, shard: number, terms: ConversationTerms): void {
    if (!this.#closed) this.#conversations.get(participant, shard, terms);
  }

  /** A valid answer or a failure, after any further tries that may cure it. */
  async ask<T extends Answer>(question: Question<T>): Promise<Asked<T>> {
    const { signal } = this.#stopOf(question.participant.id);
    const retries = new Retries(this.#limits.timeout);
    let prompt = question.prompt;
    let unrecorded: Exchange[] = [];
    for (;;) {
      const { raw, ...asked } = await this.#attempt(question, prompt, unrecorded, signal);
      if ('answer' in asked) return asked;
      const { kind, detail } = asked.failure;
      const wait = retries.waitAfter(asked.failure);
      if (wait === null && LASTING.has(kind)) this.stop(question.participant.id, asked.failure);
      if (wait === null || signal.aborted) return asked;
      const seat = spellSeatRef(question.participant);
      this.#pauses.set(seat, Math.max(this.#pauses.get(seat) ?? 0, Date.now() + wait));
      if (kind === 'invalid_answer') {
        unrecorded = [{ prompt: question.prompt, reply: raw.slice(0, LONGEST_ECHO) }];
        prompt = renderPrompt('ask-again', { problem: detail }, this.#run.world);
      }
    }
  }

  /** Ends the participant's turns, and sends it no more until it is revived. */
  stop(participant: string, cause: Failure = failure('stopped', 'by the user')): void {
    this.#stopOf(participant).abort(cause);
  }

  revive(participant: string): void {
    if (this.#stops.get(participant)?.signal.aborted) this.#stops.delete(participant);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const participant of this.#stops.keys()) this.#stopOf(participant);
    await this.#conversations.close();
  }

  #stopOf(participant: string): AbortController {
    const stop = this.#stops.get(participant) ?? new AbortController();
    this.#stops.set(participant, stop);
    if (this.#closed) stop.abort(failure('stopped', 'the run was interrupted'));
    return stop;
  }

  async #attempt<T extends Answer>(
    question: Question<T>,
    prompt: string,
    unrecorded: Exchange[],
    signal: AbortSignal,
  ): Promise<Asked<T> & { raw: string }> {
    const run = this.#run;
    const turn = this.#nextKey(question);
    this.#passOnNotices(question.participant);
    run.emit({ type: 'turn-started', turn, prompt });
    const result = await this.#send(question, turn, { prompt, unrecorded, signal });
    this.#passOnNotices(question.participant);
    const text = result.type === 'answer' ? result.text : this.#textSoFar(turn);
    const facts = { turn, usage: result.usage ?? null, model: result.model ?? null, payer: result.payer ?? null };
    const reading = result.type === 'answer' ? await readAnswer(text, question, unrecorded.length > 0) : result;
    if ('answer' in reading) {
      const masked = await maskAnswer(reading.answer, text);
      run.emit({ type: 'turn-answered', ...facts, ...masked });
      return masked;
    }
    const cause = 'problem' in reading ? failure('invalid_answer', reading.problem) : reading.failure;
    const failed = {
      failure: { ...cause, detail: oneLine(await maskSecrets(cause.detail), 400) },
      raw: await maskSecrets(text),
    };
    const { claims, isCut } = 'problem' in reading ? reading : readCutOff(text);
    const kept = claims?.length ? { claims: (await maskAnswer(claims, '')).answer, isCut } : {};
    run.emit({ type: 'turn-failed', ...facts, ...failed, ...kept });
    return failed;
  }

  async #send<T extends Answer>(
    { participant, shard, stage, terms, schema }: Question<T>,
    turn: TurnKey,
    { prompt, unrecorded, signal }: { prompt: string; unrecorded: Exchange[]; signal: AbortSignal },
  ): Promise<TurnResult> {
    const run = this.#run;
    const trail = new TrailKeeper(run.state.subject, (progress) => run.emit({ type: 'progress', turn, progress }));
    const onProgress = (progress: TurnProgress): void => trail.take(progress);
    const until = this.#pauses.get(spellSeatRef(participant)) ?? 0;
    if (until > Date.now() && !signal.aborted) {
      onProgress({ type: 'waiting', wait: { why: 'retry', until } });
      await sleep(Math.max(0, until - Date.now()), null, { signal }).catch(() => {});
      onProgress({ type: 'waiting', wait: null });
    }
    const refusal: Failure | null = signal.aborted ? signal.reason : this.#overBudget();
    if (refusal) return { type: 'failure', failure: refusal };
    const line = this.#conversations.get(participant, shard, terms);
    const earlier = line.upToDate ? [] : [...transcriptOf(run.state, participant.id, shard), ...unrecorded];
    const result = await askWithin(
      line.conversation,
      {
        prompt: earlier.length > 0 ? renderPrompt('replay', { earlier, prompt }, run.world) : prompt,
        stage,
        schema,
        signal,
        onProgress,
      },
      this.#limits,
    );
    trail.close();
    line.upToDate = this.#seatRegistry.seat(participant.seat).remembers;
    if (result.type === 'failure') this.#conversations.drop(participant, shard);
    return result;
  }

  #passOnNotices(participant: Participant): void {
    for (const text of seatNotices([participant], this.#seatRegistry)) {
      if (!this.#run.state.notices.includes(text)) this.#run.emit({ type: 'notice', text });
    }
  }

  #overBudget(): Failure | null {
    const { max_tokens: budget } = this.#limits;
    if (budget === null) return null;
    const used = this.#run.state.turns.reduce((sum, turn) => sum + tokensOf(turn), 0);
    if (used < budget) return null;
    const detail = `the run has used ${used} tokens of the ${budget} allowed`;
    return failure('stopped', detail, 'Raise --max-tokens, or go on with `council resume`.');
  }

  #nextKey({
    participant: { id },
    stage,
    round,
    shard,
  }: Omit<Question<Answer>, 'terms' | 'examine' | 'check'>): TurnKey {
    const earlier = this.#run.state.turns.filter(
      (turn) => turn.participant === id && turn.stage === stage && turn.round === round && turn.shard === shard,
    );
    return { participant: id, stage, round, shard, attempt: earlier.length };
  }

  #textSoFar({ participant, shard }: TurnKey): string {
    return (
      this.#run.state.turns.findLast((turn) => turn.participant === participant && turn.shard === shard)?.raw ?? ''
    );
  }
}

async function readAnswer<T extends Answer>(
  text: string,
  { terms, examine, check }: Question<T>,
  isLastTry: boolean,
): Promise<ReplyReading<T>> {
  const reading = terms.form.read(text, isLastTry);
  if ('problem' in reading) return reading;
  const answer = examine?.(reading.answer) ?? reading.answer;
  const problem = await check?.(answer, isLastTry);
  return problem ? { problem, claims: answer.findings } : { answer };
}

/** Estimated for a seat that reports no usage, so that it cannot slip past the budget. */
function tokensOf({ usage, prompt, raw, status }: Turn): number {
  if (usage) return usage.input + usage.output;
  return status === 'answered' ? Math.ceil((prompt.length + raw.length) / BYTES_PER_TOKEN) : 0;
}
