import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import { DETAIL_LENGTH, type Failure, type FailureKind, failure } from '../failure.ts';
import { explain, loggedOut, type Program, SERVICE_REMEDY } from '../stdio/program.ts';
import type { RunningTurn } from '../turn.ts';

const tokens = z.number().catch(0);

export const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).nullish(),
  structured_output: z.unknown().optional(),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  usage: z
    .object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    })
    .nullish(),
  // The other costs in a result are totals over the whole process.
  model_usage_since_last_result: z.record(z.string(), z.object({ costUSD: tokens })).nullish(),
});
type ClaudeResult = z.infer<typeof resultSchema>;

/** What earlier events said about an error, since the result itself has only its text. */
export interface ErrorHints {
  code?: string | null;
  limit?: { resetsAt?: number };
}

const KINDS: Record<string, FailureKind> = {
  billing_error: 'quota',
  rate_limit: 'rate_limit',
  model_not_found: 'model_unknown',
  prompt_too_long: 'too_long',
  blocking_limit: 'too_long',
  error_max_structured_output_retries: 'invalid_answer',
};

export function endTurn(turn: RunningTurn, result: ClaudeResult, program: Program, hints: ErrorHints): void {
  const { usage, model_usage_since_last_result: models, structured_output: answer } = result;
  if (usage) {
    turn.facts.usage = {
      input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      cached: usage.cache_read_input_tokens,
      output: usage.output_tokens,
      cost: models ? Object.values(models).reduce((sum, { costUSD }) => sum + costUSD, 0) : null,
    };
  }
  if (result.is_error) turn.fail(explainResult(result, program, hints));
  // A model that ignores the answer tool may still have written its answer as text; the engine judges that.
  else turn.finish(answer ? JSON.stringify(answer) : (result.result ?? ''));
}

function explainResult(result: ClaudeResult, program: Program, { code, limit }: ErrorHints): Failure {
  const text = result.result ?? result.errors?.join('; ') ?? result.subtype;
  const detail = oneLine(text, DETAIL_LENGTH);
  if (code === 'authentication_failed') return loggedOut(program, text);
  if (code === 'server_error') return failure('crashed', detail, SERVICE_REMEDY);
  if (code === 'rate_limit' && limit) {
    return { ...failure('quota', detail), resetsAt: limit.resetsAt && limit.resetsAt * 1000 };
  }
  const kind = KINDS[result.terminal_reason ?? ''] ?? KINDS[code ?? result.subtype];
  return kind ? failure(kind, detail) : explain(program, text, result.api_error_status);
}
