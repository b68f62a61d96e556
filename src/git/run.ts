import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
  spawnSync,
} from 'node:child_process';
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
  const { child, ended } = start(cwd, args, options);
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  return { ...(await ended), stdout: Buffer.concat(chunks) };
}

/** Git's output as it comes. Leaving the loop early ends git. */
export async function* streamGit(cwd: string, args: readonly string[], options: GitOptions): AsyncGenerator<Buffer> {
  const { child, ended } = start(cwd, args, options);
  try {
    yield* child.stdout;
    const { ok, stderr } = await ended;
    if (!ok) throw failure(args, stderr);
  } finally {
    child.kill();
  }
}

/** For the rare caller that cannot wait. Null where git says no. */
export function tryGitSync(cwd: string, args: readonly string[], options: GitOptions): Buffer | null {
  const result = spawnSync('git', [...FLAGS, ...args], { ...spawnOptions(cwd, options), maxBuffer: Infinity });
  return result.status === 0 ? result.stdout : null;
}

/** The fields of `-z` output. */
export function splitFields(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** The user's environment without what ties git to one repository. */
export function neutralEnvironment(): Environment {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
}

interface Started {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<Omit<GitResult, 'stdout'>>;
}

function start(cwd: string, args: readonly string[], options: GitOptions): Started {
  const child = spawn('git', [...FLAGS, ...args], spawnOptions(cwd, options));
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  // Git may exit without reading its input; its exit says more than the broken pipe does.
  child.stdin.on('error', () => {}).end(options.input);
  const ended: Started['ended'] = new Promise((resolve) => {
    child.on('error', (error) => resolve({ ok: false, stderr: `git could not start (${error.message})` }));
    child.on('close', (code) => resolve({ ok: code === 0, stderr }));
  });
  return { child, ended };
}

function spawnOptions(cwd: string, options: GitOptions): SpawnOptionsWithoutStdio {
  const env = { ...neutralEnvironment(), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...options.env };
  return { cwd, env, windowsHide: true };
}

function failure(args: readonly string[], stderr: string): CouncilError {
  return new CouncilError(`git ${args[0]} failed: ${oneLine(stderr, 400)}`, 'Fix what git reports and run again.');
}

function textOf(output: Buffer): string {
  return output.toString().replace(/\n$/, '');
}
