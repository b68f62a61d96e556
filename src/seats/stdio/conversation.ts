import { type Failure, failure } from '../failure.ts';
import type { Conversation, JsonSchema } from '../seat.ts';
import { beginTurn, type RunningTurn } from '../turn.ts';
import { failureOf } from './program.ts';

/** What a protocol provides for one conversation. */
export interface Channel {
  /** Waits until the conversation is ready, then sends the prompt unless the turn is already over. */
  send(prompt: string, turn: RunningTurn, schema?: JsonSchema): Promise<void>;
  /** Tells the program to drop a turn that it may still be working on. */
  interrupt(): void;
  ended: Promise<Failure>;
  close(): Promise<void>;
}

/** A `Conversation` over any protocol's channel. */
export function converse(channel: Channel): Conversation {
  let current: RunningTurn | null = null;
  let lost: Failure | null = null;

  function lose(reason: Failure): void {
    lost ??= reason;
    current?.fail(lost);
  }
  void channel.ended.then(lose);

  return {
    async ask(request) {
      const turn = beginTurn(request);
      current = turn;
      if (lost) turn.fail(lost);
      if (!turn.isOver())
        channel.send(request.prompt, turn, request.schema).catch((error: unknown) => turn.fail(failureOf(error)));

      const result = await turn.result;
      if (result.type === 'failure') channel.interrupt();
      return result;
    },
    close() {
      lose(failure('stopped', 'the conversation was closed'));
      return channel.close();
    },
  };
}

/** Starts work whose failure matters only to whoever awaits it later. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
