import { digest } from '../../common/hash.ts';
import type { Conversation, ConversationOptions, SeatAccess, SeatRegistry } from '../../seats/seat.ts';
import type { Answer } from '../answers/answer.ts';
import type { AnswerForm } from '../answers/form.ts';
import type { Participant } from '../events.ts';

/** The terms of a participant's conversation, the same for all its turns. */
export interface ConversationTerms<T extends Answer = Answer> {
  folder: string;
  access: SeatAccess;
  form: AnswerForm<T>;
  commands?: readonly string[];
  dependencies?: ConversationOptions['dependencies'];
}

/** Opens conversations, and can do so ahead of the run that will use them, while the user is still typing. */
export class ConversationPool {
  readonly #seatRegistry: SeatRegistry;
  readonly #ready = new Map<string, Conversation>();

  constructor(seatRegistry: SeatRegistry) {
    this.#seatRegistry = seatRegistry;
  }

  /** Costs no quota. One that is never taken ends with its seat. */
  prime(participant: Participant, terms: ConversationTerms): void {
    this.#ready.set(keyOf(participant, terms), this.take(participant, terms));
  }

  /** The conversation that was primed on these very terms, or else a new one. */
  take(participant: Participant, terms: ConversationTerms): Conversation {
    const key = keyOf(participant, terms);
    const primed = this.#ready.get(key);
    this.#ready.delete(key);
    const { form, ...options } = terms;
    return (
      primed ??
      this.#seatRegistry.seat(participant.seat).open({ ...options, model: participant.model, schema: form.schema })
    );
  }
}

function keyOf({ id, seat, model }: Participant, { folder, access, commands, form }: ConversationTerms): string {
  return digest([id, seat, model, folder, access, commands, form.schema]);
}
