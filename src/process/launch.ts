import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { execa } from 'execa';
import { findProgram } from './find-program.ts';
import { IS_WINDOWS, signalGroups, signalTree } from './tree.ts';
import { watchOver } from './watchdog.ts';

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
  /** Null when it did not start. */
  pid: number | null;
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
const running = new Set<number>();

process.on('exit', () => {
  if (running.size > 0) signalTree([...running], 'SIGKILL');
});

/** The one way to start a long-lived or untrusted program. It leads a process group, so that nothing outlives it. */
export function launch({ command, cwd, env, shell = false }: LaunchOptions): Child {
  const [name = '', ...args] = command;
  // Found here, since on Windows a missing program would be just another exit code 1 from cmd.exe.
  const file = shell ? name : findProgram(name, env);
  if (file === null) return notStarted(existsSync(name) && basename(name) !== name ? 'EACCES' : 'ENOENT');
  // Execa throws at this, and the caller expects an exit.
  if (command.some((part) => part.includes('\0'))) return notStarted('EINVAL');
  const options = { cwd, env, shell, detached: !IS_WINDOWS };
  const child = execa(file, args, { ...options, extendEnv: false, buffer: false, reject: false });
  const { pid } = child;
  if (pid === undefined) return notStarted(child.then(({ code }) => code ?? 'UNKNOWN'));
  watchOver(running.add(pid));
  let groups = [pid];

  let tail = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-TAIL_LENGTH);
  });
  // A child may exit without reading its input; its exit says more than the broken pipe does.
  child.stdin.on('error', () => {});
  child.once('exit', () => {
    // What the child left behind would hold its pipes open for ever. Windows may have reused the id by now.
    if (!IS_WINDOWS) signalGroups(groups, 'SIGKILL');
    running.delete(pid);
    watchOver(running);
    setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), GRACE_MS).unref();
  });

  const exited = child.then(
    ({ exitCode = null, signal = null }): Exit => ({ code: exitCode, signal, startError: null }),
  );

  const stop = async (): Promise<void> => {
    if (!running.has(pid)) return;
    // The groups are kept: once the child has gone, nothing ties its descendants to it.
    const signal = (kind: NodeJS.Signals): void => {
      groups = signalTree(groups, kind);
    };
    signal('SIGTERM');
    const force = setTimeout(() => signal('SIGKILL'), GRACE_MS);
    await exited;
    clearTimeout(force);
  };

  return { pid, stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, stderrTail: () => tail, exited, stop };
}

function notStarted(cause: string | Promise<string>): Child {
  return {
    pid: null,
    stdin: new PassThrough().resume(),
    stdout: new PassThrough().end(),
    stderr: new PassThrough().end(),
    stderrTail: () => '',
    exited: Promise.resolve(cause).then((startError) => ({ code: null, signal: null, startError })),
    stop: async () => {},
  };
}
