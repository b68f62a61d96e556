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
}

export interface LoginCheck {
  /** Null when it cannot be told without a paid call. */
  ok: boolean | null;
  payer: string;
  fix: string | null;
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

/** Runs a start-up that makes no model call and yields who would pay. */
export async function probeLogin(payer: Promise<string>, stop: () => Promise<void>): Promise<LoginCheck> {
  const deadline = setTimeout(() => void stop(), 20_000);
  try {
    return { ok: true, payer: await payer, fix: null };
  } catch (error) {
    const { kind, detail, remedy } = failureOf(error);
    if (kind === 'logged_out' || kind === 'not_installed') return { ok: false, payer: 'nobody', fix: remedy };
    return { ok: null, payer: 'unknown', fix: `Start it by hand to see why it did not get ready: ${detail}` };
  } finally {
    clearTimeout(deadline);
    await stop();
  }
}
