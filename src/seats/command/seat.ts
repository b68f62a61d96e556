import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../common/text.ts';
import type { SeatSettings } from '../../config/config.ts';
import { type Exit, launch } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { classifyFailure } from '../classify.ts';
import { seatEnvironment } from '../environment.ts';
import { failure } from '../failure.ts';
import type { ConversationOptions, JsonSchema, Seat, TurnRequest, TurnResult } from '../seat.ts';
import { UNKNOWN_VENDOR } from '../seat.ts';
import { failed, statelessSeat } from '../stateless.ts';
import { fileOnlyIn } from './locate.ts';

/** An error message is short; longer output is a model's prose, whatever it mentions. */
const MESSAGE_LENGTH = 1000;
export const CHECK_COMMAND = "Check the seat's `command` in the configuration.";

/** The user's own program, started for each turn: the prompt on stdin, the answer on stdout. */
export function commandSeat(name: string, settings: SeatSettings): Seat {
  return {
    name,
    label: name,
    vendor: settings.vendor ?? UNKNOWN_VENDOR,
    model: settings.model ?? null,
    models: [],
    readsFiles: true,
    searches: false,
    builds: true,
    contextTokens: settings.context_tokens ?? 128_000,
    ...statelessSeat((request, options) => runCommand(settings, request, options)),
  };
}

async function runCommand(
  settings: SeatSettings,
  { prompt, stage, signal, onProgress }: TurnRequest,
  { folder, schema, model, access }: ConversationOptions,
): Promise<TurnResult> {
  const { command = [] } = settings;
  const untrusted = fileOnlyIn(folder, command);
  if (untrusted) {
    const detail = `${untrusted} exists only in the code under review, which is never run as a seat`;
    return failed(failure('not_installed', detail, CHECK_COMMAND));
  }
  const schemaFile = join(scratchFolder('schema'), 'schema.json');
  writeFileSync(schemaFile, JSON.stringify(schema));
  const env = {
    ...seatEnvironment(null, settings.env),
    COUNCIL_STAGE: stage,
    COUNCIL_SCHEMA: schemaFile,
    COUNCIL_ACCESS: access,
    COUNCIL_MODEL: model ?? settings.model,
    COUNCIL_EFFORT: settings.effort,
  };
  const child = launch({ command, cwd: folder, env });
  signal.addEventListener('abort', () => void child.stop());

  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (signal.aborted) return;
    output += text;
    onProgress({ type: 'text', text });
  });
  let lastSign = 0;
  child.stderr.on('data', () => {
    if (Date.now() - lastSign < 250) return;
    lastSign = Date.now();
    onProgress({ type: 'activity', activity: 'working' });
  });
  child.stdin.end(prompt);

  const exit = await child.exited;
  if (exit.startError !== null) {
    return failed(failure('not_installed', `${command[0]} could not be started (${exit.startError})`, CHECK_COMMAND));
  }
  return readOutcome(exit, output, child.stderrTail(), schema);
}

function readOutcome(exit: Exit, output: string, stderr: string, schema: JsonSchema): TurnResult {
  const answered = Object.keys(schema.properties ?? {}).some((key) => output.includes(`"${key}"`));
  if (exit.code === 0 && answered) return { type: 'answer', text: output };

  const message = answered || (exit.code === 0 && output.length > MESSAGE_LENGTH) ? '' : output.slice(-MESSAGE_LENGTH);
  const known = classifyFailure({ text: `${stderr}\n${message}` });
  if (known) return failed(known);
  if (exit.code === 0) return { type: 'answer', text: output };

  const ending = exit.signal ? `it was ended by ${exit.signal}` : `it exited with code ${exit.code}`;
  const lines = (stderr.trim() || message.trim()).split('\n');
  const cause = oneLine(lines.findLast((line) => /^\s*\w*(error|exception)\b/i.test(line)) ?? lines.at(-1) ?? '', 300);
  return failed(failure('crashed', cause ? `${ending}: ${cause}` : ending));
}
