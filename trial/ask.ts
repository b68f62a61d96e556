import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { oneLine } from '../src/common/text.ts';
import type { SeatRef } from '../src/config/config.ts';
import { parseLeniently } from '../src/config/yaml/lenient.ts';
import { findAnswerObject } from '../src/engine/answers/find-json.ts';
import type { RunContext } from '../src/engine/context.ts';
import type { RunStart } from '../src/engine/events.ts';
import { renderPrompt } from '../src/engine/prompts/render.ts';
import { askWithin } from '../src/engine/turns/deadline.ts';
import { Retries } from '../src/engine/turns/retries.ts';
import { describeFailure, type Failure, failure } from '../src/seats/failure.ts';
import type { ConversationOptions } from '../src/seats/seat.ts';
import { maskSecrets } from '../src/subject/secrets/scan.ts';
import { GUTTER_LEGEND, renderShard } from '../src/subject/shards/render.ts';
import { type PaidTurn, type Spending, spendingOf } from './results.ts';

interface Question<T> extends Pick<ConversationOptions, 'folder' | 'access' | 'dependencies'> {
  /** Also the name of its prompt, which `view` fills. */
  stage: 'alone' | 'judge';
  view: object;
  form: z.ZodType<T>;
}

/** One question to one seat, with a council's deadlines and second tries. */
export async function askSeat<T>(
  { seat, model }: SeatRef,
  { stage, view, form, ...place }: Question<T>,
  { seatRegistry, project, lifetime, world }: RunContext,
): Promise<{ answer: T; spent: Spending }> {
  const { signal } = lifetime;
  const { $schema: _, ...schema } = z.toJSONSchema(form);
  const question = renderPrompt(`../trial/prompts/${stage}`, view, world);
  const retries = new Retries(project.config.timeout);
  const turns: PaidTurn[] = [];
  for (let prompt = question; ; ) {
    const conversation = seatRegistry.seat(seat).open({ ...place, model, schema });
    const result = await askWithin(conversation, { prompt, stage, signal, onProgress() {} }, project.config);
    await conversation.close();
    signal.throwIfAborted();
    turns.push({ prompt, raw: result.type === 'answer' ? result.text : '', usage: result.usage ?? null });
    const read = result.type === 'answer' ? readAnswer(await maskSecrets(result.text), form) : result;
    if ('answer' in read) return { answer: read.answer, spent: spendingOf(turns) };
    const wait = retries.waitAfter(read.failure);
    if (wait === null) throw new Error(`Seat ${seat} gave no answer: ${describeFailure(read.failure)}`);
    if (read.failure.kind === 'invalid_answer')
      prompt = `${question}\n\nAn earlier reply was not valid: ${read.failure.detail}`;
    await sleep(wait, null, { signal });
  }
}

/** A change as a council's members read it, with its secrets masked. */
export function changeView({ subject, shards }: RunStart): object {
  const body = shards.map((shard) => renderShard(subject, shard)).join('\n\n');
  return { legend: GUTTER_LEGEND, description: subject.description, background: subject.background, body };
}

function readAnswer<T>(text: string, form: z.ZodType<T>): { answer: T } | { failure: Failure } {
  const found = findAnswerObject(text);
  if ('problem' in found) return { failure: failure('invalid_answer', found.problem) };
  const { data, error } = parseLeniently(form, found.object);
  return error ? { failure: failure('invalid_answer', oneLine(z.prettifyError(error), 300)) } : { answer: data };
}
