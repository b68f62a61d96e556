import * as z from 'zod';
import { codeOf, messageOf } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import { classifyFailure, LONGEST_RESET_MS } from '../classify.ts';
import { type Failure, failure } from '../failure.ts';
import type { ChatReply } from './reply.ts';
import { type HttpResponse, hostOf, isLocal, readText } from './send.ts';

const MESSAGE_LENGTH = 2000;

const anything = z.unknown().optional();
const apiError = z.object({ message: z.string(), type: anything, code: anything, param: anything });
const envelope = z.object({ error: anything, detail: anything });

export type Refusal = Required<Pick<ChatReply, 'error' | 'complaint'>>;

/** What a response says whose status is not 200. */
export async function readRefusal(response: HttpResponse): Promise<Refusal> {
  const text = await readText(response);
  // Google sends its error in a list.
  const [body] = [parseJson(text)].flat();
  const { error, detail } = envelope.safeParse(body).data ?? {};
  const refusal = readApiError(error ?? detail ?? body ?? text, response);
  const wait = readRetryAfter(response);
  const mayPass = ['quota', 'rate_limit'].includes(refusal.error.kind) || response.status >= 500;
  const isStated = mayPass && wait >= 0 && wait < LONGEST_RESET_MS;
  return isStated ? { ...refusal, error: { ...refusal.error, resetsAt: Date.now() + wait } } : refusal;
}

/** An API's `error`: a string or an object. After a 200 its `code` stands for the status. */
export function readApiError(error: unknown, response: HttpResponse): Refusal {
  // A validation error may repeat the request as its `input`.
  const { message, type, code, param } = apiError.safeParse(error).data ?? {
    message:
      typeof error === 'string' ? error : JSON.stringify(error, (key, value) => (key === 'input' ? undefined : value)),
  };
  const status = response.status === 200 ? (typeof code === 'number' ? code : null) : response.status;
  const labels = [[code, type].find((value) => typeof value === 'string'), typeof param === 'string' && param];
  const label = labels.filter(Boolean).join(', ');
  const whole = response.hideCredentials(label ? `${message} (${label})` : message);
  const text = oneLine(whole.slice(0, MESSAGE_LENGTH));
  return { error: failureOf(status, text), complaint: { status, text } };
}

function failureOf(status: number | null, text: string): Failure {
  if (status === 404 && !/model|deployment|endpoints found/i.test(text)) {
    return failure('crashed', 'HTTP 404: there is no chat API at that address', "Check the seat's `base_url`.");
  }
  return (
    classifyFailure({ status, text }) ?? failure('crashed', oneLine(status ? `HTTP ${status}: ${text}` : text, 300))
  );
}

/** Milliseconds, or NaN. The header holds seconds or a date, and the server's clock may differ from ours. */
function readRetryAfter({ header }: HttpResponse): number {
  const after = header('retry-after');
  if (header('retry-after-ms')) return Number(header('retry-after-ms'));
  if (/^[\d.]+$/.test(after)) return Number(after) * 1000;
  return Math.max(0, Date.parse(after) - (Date.parse(header('date')) || Date.now()));
}

/** The failure in an error that the connection itself raised. */
export function connectionFailure(error: unknown, url: string, howToStart: string): Failure {
  if (codeOf(error) === 'ECONNREFUSED' && isLocal(url)) {
    return failure('not_installed', `nothing is listening at ${hostOf(url)}`, howToStart);
  }
  const cause = oneLine(messageOf(error), 200) || codeOf(error);
  const remedy = "Check the network, the proxy variables and the seat's `base_url`, then `council resume`.";
  return failure('crashed', `the connection to ${hostOf(url)} failed: ${cause}`, remedy);
}
