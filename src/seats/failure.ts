export type FailureKind =
  | 'not_installed'
  | 'logged_out'
  | 'quota'
  | 'rate_limit'
  | 'model_unknown'
  | 'too_long'
  | 'timeout'
  | 'stalled'
  | 'invalid_answer'
  | 'crashed'
  /** By the user, or by the token budget. */
  | 'stopped';

/** The most characters of a seat's own words that a failure keeps. */
export const DETAIL_LENGTH = 300;

export interface Failure {
  kind: FailureKind;
  /** The cause, in one line. It may quote the seat, so it is untrusted. */
  detail: string;
  remedy: string;
  /** When the seat says that it can be asked again, in milliseconds since the epoch. */
  resetsAt?: number;
}

const REMEDIES: Record<FailureKind, string> = {
  not_installed: 'Install it, or name another seat with --members. `council doctor` gives the command.',
  logged_out: 'Log in to it or set its key. `council doctor` gives the command.',
  quota: 'Wait for the quota to reset, then `council resume`; or name another seat with --members.',
  rate_limit: 'Wait a minute, then `council resume`.',
  model_unknown: 'Name a model that the account has, as SEAT:MODEL.',
  too_long: "Set the seat's `context_tokens` lower, so that the subject is split into smaller shards.",
  timeout: 'Try again with `council resume`, or raise `timeout`.',
  stalled: 'Check the network and try again with `council resume`, or raise `idle_timeout`.',
  invalid_answer: 'Try again with `council resume`, or give the role to a stronger model.',
  crashed: 'Run `council doctor`, then `council resume`.',
  stopped: 'Ask it again with `council resume`.',
};

export const FAILURE_KINDS = Object.keys(REMEDIES) as FailureKind[];

/** A failure with the usual remedy of its kind, unless the seat knows a more exact one. */
export function failure(kind: FailureKind, detail: string, remedy: string = REMEDIES[kind]): Failure {
  return { kind, detail, remedy };
}

/** "logged out: the key was refused". */
export function describeFailure({ kind, detail, resetsAt }: Failure): string {
  const reset =
    resetsAt === undefined ? '' : ` (resets ${new Date(resetsAt).toISOString().slice(0, 16).replace('T', ' ')} UTC)`;
  return `${kind.replaceAll('_', ' ')}: ${detail}${reset}`;
}
