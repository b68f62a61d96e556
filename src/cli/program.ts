import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { CouncilError, codeOf, EXIT } from '../common/errors.ts';
import { SHUTDOWN_LIMIT_MS, shutDown } from '../process/shutdown.ts';
import { withOwnSecrets } from '../subject/secrets/scope.ts';
import { COMMAND_GROUPS } from './command-table.ts';
import { defineCouncil } from './council-command.ts';
import { printError } from './output/error.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a command line. A command sets `process.exitCode`, and throws a CouncilError for anything that the user must fix. */
export async function main(args: string[]): Promise<void> {
  for (const signal of SIGNALS) process.on(signal, () => void abort(EXIT.interrupted));
  process.on('uncaughtException', (error) => void abort(EXIT.inconclusive, error));
  process.stdout.on('error', reportLostOutput);
  process.stderr.on('error', () => {});

  try {
    // Loaded outside the scope, within which Node tracks every promise.
    const program = await buildProgram(args);
    await withOwnSecrets(() => program.parseAsync(args, { from: 'user' }));
    await shutDown();
  } catch (error) {
    await shutDown();
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
    else process.exitCode = printError(error);
  }
}

async function buildProgram(args: string[]): Promise<Command> {
  const program = new Command('council')
    .version(version, '--version')
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help to see the options.');
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const { heading, commands } of COMMAND_GROUPS) {
    for (const { name, summary, load } of commands) {
      const command = program.command(name).summary(summary).description(summary).helpGroup(heading);
      if (name === wanted) (await load()).define(command);
    }
  }
  program.hook('preSubcommand', (_program, command) => {
    if (command.name() === wanted) return;
    throw new CouncilError(
      'Options go after the command.',
      `Write \`council ${command.name()}\` first, then the options.`,
    );
  });
  defineCouncil(
    program.commandsGroup('Getting started:').helpCommand('help [command]', "show a command's options and examples"),
  );
  return program;
}

function reportLostOutput(error: Error): void {
  // A reader that closes early, such as `head`, or a terminal that is gone, is no error of ours.
  if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') return;
  const remedy = 'Make room, or send it elsewhere. `council show` prints a review again.';
  void abort(EXIT.inconclusive, new CouncilError('The output cannot be written: the disk is full.', remedy));
}

let aborting = false;

async function abort(exitCode: number, error?: unknown): Promise<void> {
  // A second Ctrl-C does not wait; the exit handlers still end every child.
  if (aborting) process.exit(exitCode);
  aborting = true;
  setTimeout(() => process.exit(exitCode), SHUTDOWN_LIMIT_MS);
  await shutDown();
  if (error !== undefined) printError(error);
  process.exit(exitCode);
}
