import { messageOf } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { classifyFailure } from '../classify.ts';
import { DETAIL_LENGTH, type Failure, failure } from '../failure.ts';

/** A CLI behind a seat, with the advice that is particular to it. */
export interface Program {
  label: string;
  command: readonly string[];
  installRemedy: string;
  loginRemedy: string;
  /** For an account that its vendor does not serve, where logging in again cannot help. */
  ineligibleRemedy?: string;
}

/** Carries a failure up to the turn that it ends. */
export class SeatError extends Error {
  readonly failure: Failure;

  constructor(cause: Failure) {
    super(cause.detail);
    this.failure = cause;
  }
}

export const SERVICE_REMEDY = "Check the network and the vendor's status page, then `council resume`.";

const NETWORK_TROUBLE =
  /fetch failed|ECONN|ENOTFOUND|ETIMEDOUT|connection failed|stream disconnected|NO_FINISH_REASON/i;

export function failureOf(error: unknown): Failure {
  if (error instanceof SeatError) return error.failure;
  return failure('crashed', oneLine(messageOf(error), DETAIL_LENGTH));
}

export function loggedOut(program: Program, detail: string): Failure {
  return failure('logged_out', oneLine(detail, DETAIL_LENGTH), program.loginRemedy);
}

/** What a program said went wrong, in the vocabulary of failures. */
export function explain(program: Program, text: string, status: number | null = null): Failure {
  const known = classifyFailure({ status, text });
  if (known?.kind === 'logged_out') return { ...known, remedy: program.loginRemedy };
  const remedy = (status ?? 0) >= 500 || NETWORK_TROUBLE.test(text) ? SERVICE_REMEDY : undefined;
  return known ?? failure('crashed', oneLine(text, DETAIL_LENGTH), remedy);
}
