import { totalmem } from 'node:os';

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

const BUILD_TOOL =
  /(?<![\w.-])(g?cc|[gc]\+\+|clang(\+\+)?|g?make|cmake|ninja|meson|configure|go|cargo|rustc|javac|mvnw?|gradlew?|dotnet|swiftc?|zig|ghc|cabal|mix)(?![\w.-])/;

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

/** Whether shell text starts a compiler or a build, and so needs the longer time limit. */
export function startsBuild(text: string): boolean {
  return BUILD_TOOL.test(text);
}
