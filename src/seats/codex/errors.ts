import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import { DETAIL_LENGTH, type Failure, type FailureKind, failure } from '../failure.ts';
import { explain, loggedOut, type Program, SERVICE_REMEDY } from '../stdio/program.ts';

export const errorSchema = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z
    .union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number().nullish() }))])
    .nullish()
    .catch(null),
});
type CodexError = z.infer<typeof errorSchema>;

const KINDS: Record<string, FailureKind> = {
  contextWindowExceeded: 'too_long',
  usageLimitExceeded: 'quota',
  apiKeySpendLimitExceeded: 'quota',
  projectSpendLimitExceeded: 'quota',
  organizationSpendLimitExceeded: 'quota',
  rateLimitExceeded: 'rate_limit',
  modelNotFound: 'model_unknown',
};

export function statusOf({ codexErrorInfo: info }: CodexError): number | null {
  return typeof info === 'object' ? (Object.values(info ?? {})[0]?.httpStatusCode ?? null) : null;
}

export function explainCodexError(program: Program, error: CodexError): Failure {
  const text = error.additionalDetails ?? error.message;
  const detail = oneLine(text, DETAIL_LENGTH);
  const code = typeof error.codexErrorInfo === 'string' ? error.codexErrorInfo : '';
  const variable = /Missing environment variable: `(\w+)`/.exec(text)?.[1];
  if (variable) return failure('logged_out', detail, `Set ${variable}, and list it in the seat's \`env\`.`);
  if (/model is not supported|not have access to (the )?model|must be verified to use the model/.test(text)) {
    return failure('model_unknown', detail);
  }
  if (code === 'unauthorized') return loggedOut(program, text);
  if (code === 'internalServerError' || code === 'serverOverloaded') return failure('crashed', detail, SERVICE_REMEDY);

  const explained = explain(program, text, statusOf(error));
  const kind = KINDS[code];
  const cause = kind && kind !== explained.kind ? failure(kind, detail) : explained;
  return cause.kind === 'quota' ? { ...cause, resetsAt: cause.resetsAt ?? readResetTime(text) } : cause;
}

/** In local time: "try again at 1:05 PM" for today, else "at Jan 3rd, 2027 1:05 PM". */
function readResetTime(text: string): number | undefined {
  const [, day = new Date().toDateString(), time] =
    /try again at (?:(\w+ \d+\w*, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(text) ?? [];
  return time ? Date.parse(`${day.replace(/(?<=\d)(st|nd|rd|th)/, '')} ${time}`) || undefined : undefined;
}
