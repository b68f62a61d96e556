import type { Readable } from 'node:stream';
import { execa, execaSync } from 'execa';
import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Environment } from '../process/launch.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Environment;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

// A hook inherits these, and they would point git at another worktree or change the diff's shape.
const INHERITED =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|DIFF_OPTS|EXTERNAL_DIFF)$/;

const FLAGS = ['--no-pager', '--no-optional-locks', '-c', 'core.quotePath=false', '-c', 'core.fsmonitor=false'];

const RAW = { extendEnv: false, reject: false, stripFinalNewline: false, maxBuffer: Infinity } as const;

/** A fetch that brings objects and changes nothing else. */
export const QUIET_FETCH = [
  'fetch',
  '-q',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--no-recurse-submodules',
  '--refmap=',
];

// Windows would otherwise prefer a git.exe that lies in the reviewed checkout.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';

/** Git's output without its last line feed. A failure is an error for the user. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return textOf(await gitBytes(cwd, args, options));
}

export async function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const result = await runGit(cwd, args, options);
  if (!result.ok) throw failure(args, result.stderr);
  return result.stdout;
}

/** Git's output, or null where git says no. */
export async function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | null> {
  const result = await runGit(cwd, args, options);
  return result.ok ? textOf(result.stdout) : null;
}

export async function runGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { stdout, ended } = start(cwd, args, options);
  const chunks: Buffer[] = [];
  stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  return { ...(await ended), stdout: Buffer.concat(chunks) };
}

/** Git's output as it comes. Leaving the loop early ends git. */
export async function* streamGit(cwd: string, args: readonly string[], options: GitOptions): AsyncGenerator<Buffer> {
  const { stdout, ended, kill } = start(cwd, args, options);
  try {
    yield* stdout;
    const { ok, stderr } = await ended;
    if (!ok) throw failure(args, stderr);
  } finally {
    kill();
  }
}

/** For the rare caller that cannot wait. Null where git says no. */
export function tryGitSync(cwd: string, args: readonly string[], options: GitOptions): Buffer | null {
  const { failed, stdout } = execaSync('git', [...FLAGS, ...args], {
    ...execaOptions(cwd, options),
    encoding: 'buffer',
  });
  return failed ? null : Buffer.from(stdout ?? []);
}

/** The fields of `-z` output. */
export function splitFields(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** The user's environment without what ties git to one repository. */
export function neutralEnvironment(): Environment {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
}

interface StartedGit {
  stdout: Readable;
  ended: Promise<Omit<GitResult, 'stdout'>>;
  kill: () => void;
}

function start(cwd: string, args: readonly string[], options: GitOptions): StartedGit {
  // Without `cleanup`, a git that is writing when council ends finishes its work.
  const child = execa('git', [...FLAGS, ...args], {
    ...execaOptions(cwd, options),
    buffer: { stdout: false },
    cleanup: false,
  });
  const ended = child.then(({ exitCode, stderr, originalMessage }) => ({
    ok: exitCode === 0,
    stderr: child.pid === undefined ? `git could not start (${originalMessage})` : stderr,
  }));
  return { stdout: child.stdout, ended, kill: () => child.kill() };
}

function execaOptions(cwd: string, { env, input = '' }: GitOptions): typeof RAW & GitOptions & { cwd: string } {
  return { ...RAW, cwd, input, env: { ...neutralEnvironment(), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...env } };
}

function failure(args: readonly string[], stderr: string): CouncilError {
  return new CouncilError(`git ${args[0]} failed: ${oneLine(stderr, 400)}`, 'Fix what git reports and run again.');
}

function textOf(output: Buffer): string {
  return output.toString().replace(/\n$/, '');
}
