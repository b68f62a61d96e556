import { oneLine } from '../../common/text.ts';
import { type Failure, failure } from '../failure.ts';
import type { JsonSchema, TurnResult, Usage } from '../seat.ts';
import type { Negotiable } from './negotiate.ts';

/** What a chat API has sent so far. */
export interface ChatReply {
  text: string;
  /** Why the model stopped, once it has. */
  finish?: string;
  error?: Failure;
  /** The server's whole complaint, which `error` cuts short. */
  complaint?: { status: number | null; text: string };
  usage?: Usage;
  model?: string;
}

export const BROKEN_LINE = failure('crashed', 'the server sent something other than a chat reply');

/** What gateways pass on from the APIs behind them. */
const FINISHES = new Map<string | undefined, string>([
  ...['eos', 'eos_token', 'end_turn', 'stop_sequence', 'complete'].map((word) => [word, 'stop'] as const),
  ...['max_tokens', 'model_length'].map((word) => [word, 'length'] as const),
]);

/** The schema goes in words too: not every server enforces it, and some refuse JSON mode unless the prompt says "json". */
export function messagesField(prompt: string, schema: JsonSchema): Negotiable {
  const system = `Reply with one json object that follows this schema:\n${JSON.stringify(schema)}`;
  const user = (content: string): object => ({ role: 'user', content });
  return {
    namedBy:
      /\bsystem\b.{0,20}(role|message|prompt)|\brole.{0,60}\bsystem\b|roles must alternate|developer instruction/i,
    forms: [
      { messages: [{ role: 'system', content: system }, user(prompt)] },
      { messages: [user(`${system}\n\n${prompt}`)] },
    ],
  };
}

/** Status 200 proves nothing: only a reply that the model itself ended, with no error and some text, is an answer. */
export function concludeReply(reply: ChatReply): TurnResult {
  const { text, usage, model } = reply;
  const problem = reply.error ?? findProblem(reply);
  return problem ? { type: 'failure', failure: problem, usage, model } : { type: 'answer', text, usage, model };
}

function findProblem({ finish, text }: ChatReply): Failure | null {
  switch (FINISHES.get(finish?.toLowerCase()) ?? finish?.toLowerCase()) {
    case 'stop':
      return text.trim() ? null : failure('invalid_answer', 'the reply was empty');
    case 'length':
      return failure('invalid_answer', "the reply was cut off at the model's output limit");
    case 'content_filter':
      return failure('invalid_answer', "the provider's content filter withheld the reply");
    case undefined:
      return failure('crashed', 'the reply broke off before the model had finished');
    default:
      return failure('crashed', `the server ended the reply early (${oneLine(finish ?? '', 60)})`);
  }
}
