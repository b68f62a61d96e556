import { spawnSync } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';

export type Environment = Record<string, string | undefined>;

export interface LaunchOptions {
  command: readonly string[];
  cwd: string;
  /** The child's whole environment: nothing is inherited. */
  env: Environment;
  /** Only for command lines that the user wrote and trusts, such as `done_when`. */
  shell?: boolean;
}

export interface Exit {
  code: number | null;
  signal: string | null;
  /** The system's code when the program could not start, such as ENOENT. */
  startError: string | null;
}

export interface Child {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The end of what the child wrote to stderr. */
  stderrTail(): string;
  /** Resolves once the child has ended and its output has been read. Never rejects. */
  exited: Promise<Exit>;
  /** Ends the child and all that it started: politely first, then by force. */
  stop(): Promise<void>;
}

const GRACE_MS = 1500;
const TAIL_LENGTH = 4000;
const IS_WINDOWS = process.platform === 'win32';
const running = new Set<number>();

process.on('exit', () => {
  for (const pid of running) signalTree(pid, 'SIGKILL');
});

/** The one way to start a long-lived or untrusted program. It leads a process group, so that nothing outlives it. */
export function launch({ command, cwd, env, shell = false }: LaunchOptions): Child {
  const [file = '', ...args] = command;
  const child = execa(file, args, {
    cwd,
    env,
    shell,
    extendEnv: false,
    detached: !IS_WINDOWS,
    buffer: false,
    reject: false,
    cleanup: false,
  });
  const { pid } = child;
  if (pid !== undefined) running.add(pid);

  let tail = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-TAIL_LENGTH);
  });
  // A child may exit without reading its input; its exit says more than the broken pipe does.
  child.stdin.on('error', () => {});
  child.once('exit', () => {
    if (pid === undefined) return;
    // What the child left behind would hold its pipes open for ever.
    signalTree(pid, 'SIGKILL');
    running.delete(pid);
    setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), GRACE_MS).unref();
  });

  const exited = child.then(
    (result): Exit => ({
      code: result.exitCode ?? null,
      signal: result.signal ?? null,
      startError: pid === undefined ? (result.code ?? 'UNKNOWN') : null,
    }),
  );

  async function stop(): Promise<void> {
    if (pid === undefined || !running.has(pid)) return;
    signalTree(pid, 'SIGTERM');
    const force = setTimeout(() => signalTree(pid, 'SIGKILL'), GRACE_MS);
    await exited;
    clearTimeout(force);
  }

  return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, stderrTail: () => tail, exited, stop };
}

function signalTree(pid: number, signal: NodeJS.Signals): void {
  if (IS_WINDOWS) {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}
