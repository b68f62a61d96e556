import * as z from 'zod';
import { codeOf, messageOf } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import { classifyFailure } from '../classify.ts';
import { type Failure, failure } from '../failure.ts';
import { type HttpResponse, hostOf, isLocal, readText } from './send.ts';

const MESSAGE_LENGTH = 2000;

const apiError = z.object({ message: z.string(), type: z.unknown().optional(), code: z.unknown().optional() });
const envelope = z.object({ error: z.unknown() });

/** The failure in a response whose status is not 200. */
export async function readRefusal(response: HttpResponse): Promise<Failure> {
  const text = await readText(response);
  const body = parseJson(text);
  const refusal = apiFailure(envelope.safeParse(body).data?.error ?? body ?? text, response.status);
  const wait = Number(response.header('retry-after'));
  const limited = refusal.kind === 'quota' || refusal.kind === 'rate_limit';
  return limited && wait > 0 && wait < 1e8 ? { ...refusal, resetsAt: Date.now() + wait * 1000 } : refusal;
}

/** The failure in an API's `error`: a string or an object. After a 200 its `code` stands for the status. */
export function apiFailure(error: unknown, httpStatus?: number): Failure {
  const { message, type, code } = apiError.safeParse(error).data ?? {
    message: typeof error === 'string' ? error : JSON.stringify(error),
  };
  const status = httpStatus ?? (typeof code === 'number' ? code : null);
  const label = [code, type].find((value) => typeof value === 'string');
  const text = oneLine(message.slice(0, MESSAGE_LENGTH)) + (label ? ` (${label})` : '');
  if (status === 404 && !/model|endpoints found/i.test(text)) {
    return failure('crashed', 'HTTP 404: there is no chat API at that address', "Check the seat's `base_url`.");
  }
  return (
    classifyFailure({ status, text }) ?? failure('crashed', oneLine(status ? `HTTP ${status}: ${text}` : text, 300))
  );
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
