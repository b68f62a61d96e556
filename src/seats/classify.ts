import { oneLine } from '../common/text.ts';
import { DETAIL_LENGTH, type Failure, type FailureKind, failure } from './failure.ts';

/** Google's way to say that a key's plan lacks a model. It names a time to retry, which never helps. */
const NO_ALLOWANCE = /quota[^\n]{0,200}\blimit: ?0(?!\.?\d)/i;
const NO_ALLOWANCE_REMEDY = "The key's plan has no quota for this model. Name another, such as gemini:flash.";

// Whole phrases, since a lone word such as "quota" is also the name of things in people's code. The first match wins.
const PHRASES: [FailureKind, RegExp][] = [
  ['model_unknown', NO_ALLOWANCE],
  [
    'rate_limit',
    anyOf('(quota|limit|exceeded)[^\\n]{0,120}per ?minute', '(requests|tokens) ?per ?min[^\\n]{0,120}(exceed|limit)'),
  ],
  [
    'quota',
    anyOf(
      'insufficient[_ ](quota|balance|credits?|funds)',
      'quota (has been |is |was )?(exceeded|exhausted|reached|used up)',
      '(exceeded|exhausted|reached|hit|out of) (your |the )?(\\w+ ){0,2}(quota|credits|capacity on)',
      '(hit|reached|exceeded) your (?!rate)(\\w+ )?limit|(usage|weekly|daily|monthly|session|spending)[_ ]limit[_ ](reached|exceeded)',
      'credit balance is too low|billing_error|payment required|TerminalQuotaError',
    ),
  ],
  [
    'too_long',
    anyOf(
      'context[_ ](length|window|size)[_ ](was |is )?exceeded|maximum context length|exceed_context_size',
      "exceeds? (the |this )?(model's |available |maximum )*(context|token limit|number of tokens)",
      '(prompt|input)([_ ]is)?[_ ]too[_ ](long|large)',
    ),
  ],
  [
    'logged_out',
    anyOf(
      'not (logged|signed) in|not authenticated|(login|authentication|sign-in) (is )?required|please (run \\S+ ?)?(log|sign) ?in|run /login',
      '(invalid|incorrect|missing|expired|no)[_ ](x-)?api[_ -]?key|api[_ ]key (is )?(not valid|invalid|missing|not set|expired)',
      'authentication[_ ](failed|fails|error)|(token|session|login|credentials) (has |have )?expired',
      '401\\W{1,3}unauthorized|(error|http|status)\\W{1,3}(401|unauthorized)\\b|IneligibleTier|UNSUPPORTED_CLIENT',
    ),
  ],
  [
    'model_unknown',
    anyOf(
      'model_not_found|(unknown|invalid|unsupported|no such) model|not a valid model',
      '\\bmodels?\\b[^\\n]{0,80}(not found|not exist)',
      'not found the model|supported (API )?model names are|(not have|no) access to (the |this )?model',
      '\\bmodel\\b(\\W{1,3}[\\w./:-]+)?\\W{1,3}(is|was|has been) (not (supported|available)|no longer|decommissioned|retired|discontinued)',
      '(provide|specify) a model|\\bmodel\\W{1,3}(\\w+ )?(is )?required',
    ),
  ],
  [
    'rate_limit',
    anyOf(
      'rate[_ -]?limit(ed\\b|[_ ](exceeded|reached|error|hit))|(hit|reached|exceeded) (your|the|a) rate limit',
      'too many requests|RESOURCE_EXHAUSTED|overloaded_error|(error|http|status)\\W{1,3}429\\b',
    ),
  ],
];

const BY_STATUS: Record<number, FailureKind> = {
  401: 'logged_out',
  402: 'quota',
  403: 'logged_out',
  404: 'model_unknown',
  408: 'timeout',
  413: 'too_long',
  429: 'rate_limit',
  529: 'rate_limit',
};

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
/** Beyond three years it is no time that anyone means. */
export const LONGEST_RESET_MS = 1e11;

/** What an error's words, or else its HTTP status, mean in the vocabulary of failures. Null when they say nothing certain. */
export function classifyFailure({ status, text }: { status?: number | null; text: string }): Failure | null {
  for (const [kind, phrases] of PHRASES) {
    const line = text.split('\n').find((candidate) => phrases.test(candidate));
    if (line === undefined) continue;
    const remedy = phrases === NO_ALLOWANCE ? NO_ALLOWANCE_REMEDY : undefined;
    return withResetTime(failure(kind, oneLine(line, DETAIL_LENGTH), remedy), text);
  }
  const kind = BY_STATUS[status ?? 0];
  return kind ? withResetTime(failure(kind, oneLine(text, DETAIL_LENGTH) || `HTTP ${status}`), text) : null;
}

function withResetTime(cause: Failure, text: string): Failure {
  const resetsAt = cause.kind === 'quota' || cause.kind === 'rate_limit' ? readResetTime(text) : undefined;
  return resetsAt === undefined ? cause : { ...cause, resetsAt };
}

/** "resets at 2027-01-03T09:00:00Z", "try again in 2 hours 5 minutes" or "will reset after 3h20m". */
function readResetTime(text: string): number | undefined {
  const when = /(?:resets?|try again|retry) (?:at|on|in|after) ((?:(?!\. )[^\n"]){1,60})/i.exec(text)?.[1] ?? '';
  const moment = Date.parse(/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)/.exec(when)?.[0] ?? '');
  if (!Number.isNaN(moment)) return moment;
  const spans = [...when.matchAll(/(\d+(?:\.\d+)?) ?(ms|d|h|m|s)(?:ays?|ours?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])/g)];
  const ms = spans.reduce((sum, [, size, unit = '']) => sum + Number(size) * (UNIT_MS[unit] ?? 0), 0);
  return spans.length > 0 && ms < LONGEST_RESET_MS ? Date.now() + ms : undefined;
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}
