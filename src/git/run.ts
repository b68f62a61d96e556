import { execa } from 'execa';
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

/** Git's output without its last line feed. A failure is an error for the user. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const result = await runGit(cwd, args, options);
  if (!result.ok) {
    throw new CouncilError(
      `git ${args[0]} failed: ${oneLine(result.stderr, 400)}`,
      'Fix what git reports and run again.',
    );
  }
  return textOf(result);
}

/** Git's output, or null where git says no. */
export async function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | null> {
  const result = await runGit(cwd, args, options);
  return result.ok ? textOf(result) : null;
}

/** The one place that starts git. */
export async function runGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  const result = await execa('git', [...FLAGS, ...args], {
    cwd,
    env: { ...env, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...options.env },
    extendEnv: false,
    input: options.input ?? '',
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: Number.POSITIVE_INFINITY,
    reject: false,
  });
  return {
    ok: result.exitCode === 0,
    stdout: Buffer.from(result.stdout ?? []),
    stderr: Buffer.from(result.stderr ?? []).toString() || (result.shortMessage ?? ''),
  };
}

function textOf(result: GitResult): string {
  return result.stdout.toString().replace(/\n$/, '');
}
