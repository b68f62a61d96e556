import { parseJson } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import { type Environment, type Exit, launch } from '../../process/launch.ts';
import { DETAIL_LENGTH, type Failure, failure } from '../failure.ts';
import { explain, failureOf, type Program } from './program.ts';

export interface JsonLinesOptions {
  program: Program;
  args: readonly string[];
  cwd: string;
  env: Environment;
  /** What either of these throws ends the process, and is the reason given. */
  onMessage: (message: unknown) => void;
  onNoise?: (line: string) => void;
}

export interface JsonLines {
  send(message: object): void;
  /** Resolves, with the reason, as soon as no more messages will come. */
  ended: Promise<Failure>;
  stop(): Promise<void>;
}

/** Codex echoes a whole prompt in one line, so this is far above any answer. */
const MAX_LINE = 16 * 2 ** 20;
const MAX_NOISE_LINES = 10_000;
/** How commander, yargs, clap and Go say so, as a CLI does that is too old for the lock-down. */
const UNKNOWN_OPTION =
  /(unknown (option|argument)|unexpected argument|unrecognized subcommand|flags? provided but not defined).*/i;

/** Starts a program that speaks one JSON object a line. Only LF ends a line: U+2028 is legal inside JSON. */
export function startJsonLines({ program, args, cwd, env, onMessage, onNoise }: JsonLinesOptions): JsonLines {
  const child = launch({ command: [...program.command, ...args], cwd, env });
  let settle: (reason: Failure) => void = () => {};
  const ended = new Promise<Failure>((resolve) => {
    settle = resolve;
  });
  let stopping: Promise<void> | null = null;
  let unfinished = '';
  let noiseLines = 0;

  function end(reason: Failure): Promise<void> {
    settle(reason);
    child.stdin.end();
    stopping ??= child.stop();
    return stopping;
  }

  function read(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const message = line.startsWith('{') ? parseJson(line) : null;
      noiseLines = message ? 0 : noiseLines + 1;
      if (message) onMessage(message);
      else onNoise?.(line);
    }
    if (unfinished.length > MAX_LINE || noiseLines > MAX_NOISE_LINES) {
      throw new Error(`${program.label} flooded its output`);
    }
  }

  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    try {
      if (!stopping) read(chunk);
    } catch (error) {
      void end(failureOf(error));
    }
  });
  void child.exited.then((exit) => settle(explainExit(program, exit, child.stderrTail())));

  return {
    send(message) {
      if (!stopping) child.stdin.write(lineOf(message));
    },
    ended,
    stop: () => end(failure('stopped', `${program.label} was stopped`)),
  };
}

function explainExit(program: Program, exit: Exit, stderr: string): Failure {
  if (exit.startError) {
    const detail = `\`${program.command[0]}\` could not be started (${exit.startError})`;
    return failure('not_installed', detail, program.installRemedy);
  }
  // Healthy runs log to stderr too, so it explains only an exit that the program chose.
  if (exit.signal) return failure('crashed', `${program.label} was ended by ${exit.signal}`);
  const refusal = UNKNOWN_OPTION.exec(stderr)?.[0];
  if (refusal) {
    const detail = `this version of ${program.label} cannot be used (${oneLine(refusal, 100)})`;
    return failure('not_installed', detail, program.installRemedy);
  }
  const lastWords = oneLine(stderr.replace(/^\s+at .*$/gm, '')).slice(-DETAIL_LENGTH + 50);
  return explain(program, `${program.label} exited with code ${exit.code}${lastWords && `: ${lastWords}`}`);
}

/** An agent that reads with Node 24's readline would end the line at U+2028 or U+2029 too. */
function lineOf(message: unknown): string {
  return `${JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
}
