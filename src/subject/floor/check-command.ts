import { plain } from '../../common/text.ts';
import { LONGEST_TIMER_MS } from '../../common/time.ts';
import { type Environment, type Exit, launch } from '../../process/launch.ts';
import { maskSecrets } from '../secrets/scan.ts';
import { checkEnvironment } from './environment.ts';

export interface CheckCommand {
  /** A command line that the user wrote and trusts. */
  command: string;
  folder: string;
  /** Seconds. */
  timeout: number;
  signal: AbortSignal;
  /** Further variables that the command must not see. */
  withheld?: readonly string[];
  /** Set over the user's own. */
  variables?: Environment;
}

/** Why a command could say nothing about the code, where the user can mend that. */
export interface BrokenEnvironment {
  cause: 'no_tree' | 'setup' | 'missing_program' | 'dependency' | 'fresh_tree' | 'timeout' | 'changed';
  reason: string;
  remedy: string;
}

export interface CheckResult {
  /** `not_run`: the command said nothing about the code, since it could not start or was cut short. */
  state: 'passed' | 'failed' | 'not_run';
  /** The end of what it printed, masked. Unless it passed, the last line says how it ended. */
  output: string;
  /** Only with `not_run`. Absent when the command was cut short. */
  broken?: BrokenEnvironment;
}

const SHOWN_LENGTH = 4000;
// Far more is masked than shown, so that the cut cannot part a secret from what gives it away.
const KEPT_LENGTH = 64_000;
const NOT_FOUND = process.platform === 'win32' ? [9009] : [126, 127];
/** The shell's word that a script of the project's is missing, which is no fault of the environment's. */
const OWN_SCRIPT =
  /(?:: |open )(?!\/|\S*(?:node_modules|vendor|env)\/)\S*(?:\/\S+|\.sh): (?:not found|No such file|Permission denied)/;
const MISSING_PROGRAM: BrokenEnvironment = {
  cause: 'missing_program',
  reason: 'A program that it needs is missing or cannot be run.',
  remedy: 'Install it, or have `setup` provide it.',
};

export async function runCheckCommand({
  command,
  folder,
  timeout,
  signal,
  withheld = [],
  variables,
}: CheckCommand): Promise<CheckResult> {
  if (signal.aborted) return { state: 'not_run', output: 'It was stopped before it began.' };
  const child = launch({
    command: [command],
    cwd: folder,
    env: { ...checkEnvironment(withheld), ...variables },
    shell: true,
  });
  child.stdin.end();
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      printed = (printed + text).slice(-KEPT_LENGTH);
    });
  }

  let cutShort: string | null = null;
  const stop = (why: string): void => {
    cutShort ??= why;
    void child.stop();
  };
  const interrupt = (): void => stop('It was stopped before it finished.');
  const timer = setTimeout(
    () => stop(`It did not finish within ${timeout} s. Raise \`timeout\` if it needs longer.`),
    Math.min(timeout * 1000, LONGEST_TIMER_MS),
  );
  signal.addEventListener('abort', interrupt);
  const exit = await child.exited;
  clearTimeout(timer);
  signal.removeEventListener('abort', interrupt);

  const { ending, ...judged } = judge(exit, cutShort, printed);
  // Masked on both sides of the clean-up: colour codes can split a value, and a value can hold a tab.
  const masked = (await maskSecrets(plain(await maskSecrets(printed)))).trim();
  const shown = masked.length > SHOWN_LENGTH ? `[earlier output left out]\n${masked.slice(-SHOWN_LENGTH)}` : masked;
  return { ...judged, output: `${shown}\n${ending}`.trim() };
}

export function notRun(broken: BrokenEnvironment, output: string): CheckResult {
  return { state: 'not_run', output, broken };
}

function judge(
  { code, signal, startError }: Exit,
  cutShort: string | null,
  printed: string,
): Omit<CheckResult, 'output'> & { ending: string } {
  if (cutShort) return { state: 'not_run', ending: cutShort };
  if (startError) return { state: 'not_run', ending: `It could not start (${startError}).`, broken: MISSING_PROGRAM };
  if (code === 0) return { state: 'passed', ending: '' };
  if (code === null) return { state: 'failed', ending: `It was ended by ${signal}.` };
  const ending = `It exited with code ${code}.`;
  return NOT_FOUND.includes(code) && !OWN_SCRIPT.test(printed.slice(-SHOWN_LENGTH))
    ? { state: 'not_run', ending, broken: MISSING_PROGRAM }
    : { state: 'failed', ending };
}
