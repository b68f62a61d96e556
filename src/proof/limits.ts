import { totalmem } from 'node:os';
import type { ProofScript } from '../findings/proof.ts';

/** What one run of a script may use. Sizes are in bytes. */
export interface Limits {
  seconds: number;
  memory: number;
  /** All that it writes. */
  disk: number;
  /** Threads count too. */
  processes: number;
  output: number;
}

const GIGABYTE = 2 ** 30;
const SCRIPT_SECONDS = 60;
const BUILD_SECONDS = 300;

const BUILD_TOOL = String.raw`(g?cc|[gc]\+\+|clang(\+\+)?|g?make|cmake|ninja|meson|configure|go|cargo|rustc|javac|mvnw?|gradlew?|dotnet|swiftc?|zig|ghc|cabal|mix)(?![\w.-])`;
const IN_SHELL = new RegExp(String.raw`(?<![\w.-])${BUILD_TOOL}`);
const IN_PROGRAM = new RegExp(`['"\`]${BUILD_TOOL}`);

export function defaultLimits(isBuild = false): Limits {
  // On Linux, what a run writes is kept in memory too.
  const share = Math.floor(Math.min(4 * GIGABYTE, totalmem() / 4, (process.constrainedMemory() || Infinity) / 3));
  return {
    seconds: isBuild ? BUILD_SECONDS : SCRIPT_SECONDS,
    memory: share,
    disk: share,
    processes: 1024,
    output: 4 * 2 ** 20,
  };
}

/** Whether a script starts a compiler or a build, and so needs the longer time limit. */
export function startsBuild({ command, files }: ProofScript): boolean {
  const patternFor = (path: string): RegExp => (/\.(ba)?sh$|^[^.]*$/.test(path) ? IN_SHELL : IN_PROGRAM);
  return IN_SHELL.test(command) || files.some(({ path, content }) => patternFor(path).test(content));
}
