import { isDeepStrictEqual } from 'node:util';
import type { Conversation } from '../../seats/seat.ts';
import type { Participant } from '../events.ts';
import type { ConversationPool, ConversationTerms } from './conversation-pool.ts';

export interface Line {
  conversation: Conversation;
  form: ConversationTerms['form'];
  /** Whether the seat recalls the transcript so far. */
  upToDate: boolean;
}

/** A run's open conversations: one for each participant and shard. */
export class Conversations {
  readonly #pool: ConversationPool;
  readonly #open = new Map<string, Line>();
  readonly #closing = new Set<Promise<void>>();

  constructor(pool: ConversationPool) {
    this.#pool = pool;
  }

  /** Opens it if need be, which costs no quota and can be done ahead of the turn. */
  get(participant: Participant, shard: number, terms: ConversationTerms): Line {
    const key = `${participant.id}/${shard}`;
    const { form } = terms;
    // A conversation's schema is fixed when it opens.
    if (!isDeepStrictEqual(this.#open.get(key)?.form.schema, form.schema)) this.#close(key);
    const line = this.#open.get(key) ?? { conversation: this.#pool.take(participant, terms), form, upToDate: false };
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
