import type { Access, Bench, Conversation } from '../seats/seat.ts';
import type { Answer } from './answer.ts';
import type { AnswerForm } from './answer-form.ts';
import type { Participant } from './events.ts';

/** The terms of a participant's conversation, the same for all its turns. */
export interface Terms<T extends Answer = Answer> {
  folder: string;
  access: Access;
  form: AnswerForm<T>;
  commands?: readonly string[];
}

export interface Line {
  conversation: Conversation;
  /** Whether the seat recalls the transcript so far. */
  upToDate: boolean;
}

/** A run's open conversations: one for each participant and shard. */
export class Conversations {
  readonly #bench: Bench;
  readonly #open = new Map<string, Line>();
  readonly #closing = new Set<Promise<void>>();

  constructor(bench: Bench) {
    this.#bench = bench;
  }

  /** Opens it if need be, which costs no quota and can be done ahead of the turn. */
  get({ id, seat, model }: Participant, shard: number, { form, ...terms }: Terms): Line {
    const key = `${id}/${shard}`;
    const line = this.#open.get(key) ?? {
      conversation: this.#bench.seat(seat).open({ ...terms, model, schema: form.schema }),
      upToDate: false,
    };
    this.#open.set(key, line);
    return line;
  }

  /** Closes it in the background; the next turn gets a new one. */
  drop({ id }: Participant, shard: number): void {
    this.#close(`${id}/${shard}`);
  }

  async close(): Promise<void> {
    for (const key of this.#open.keys()) this.#close(key);
    await Promise.allSettled(this.#closing);
  }

  #close(key: string): void {
    const line = this.#open.get(key);
    this.#open.delete(key);
    if (line) this.#closing.add(line.conversation.close().catch(() => {}));
  }
}
