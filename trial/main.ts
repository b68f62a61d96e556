import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { addConfigOptions, wholeNumber } from '../src/cli/options.ts';
import { printError } from '../src/cli/output/error.ts';
import { EXIT } from '../src/common/errors.ts';
import { parseSeatRef } from '../src/config/values.ts';
import { SHUTDOWN_LIMIT_MS, shutDown } from '../src/process/shutdown.ts';
import { runCommand, type TrialFlags, tell } from './command.ts';

export async function main(args: string[]): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void interrupt());
  const program = new Command('npm run trial --')
    .description("Measures your seats on a repository's history: a council beside one seat alone. See docs/trial.md.")
    .argument('[repository...]', 'local checkouts to search for cases')
    .option('--list <file>', 'write the cases to a file that you can edit, and ask no seat')
    .addOption(
      new Option('--cases <file>', 'review the cases in this file').conflicts([
        'list',
        'regressions',
        'lasting',
        'since',
      ]),
    )
    .option('--regressions <number>', 'the most regressions to find in each repository', wholeNumber, 16)
    .option('--lasting <number>', 'the most lasting commits to find in each', wholeNumber, 12)
    .option('--since <date>', 'find no commit older than this, such as 2025-01-31', parseDate)
    .option('--alone <seat>', 'who reviews alone (default: the first member)', parseSeatRef)
    .option('--judge <seat>', 'who says which findings name the defect (default: the chairman)', parseSeatRef)
    .option('--jobs <number>', 'cases to review at once', wholeNumber, 1)
    .option('--folder <path>', "where results are kept (default: beside the repository's stored runs)")
    .option('--no-prove', 'run no proofs')
    .option('--yes', 'spend the turns without asking')
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();
  try {
    addConfigOptions(program).parse(args, { from: 'user' });
    process.exitCode = await runCommand(program.args, program.opts<TrialFlags>());
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? error.exitCode && EXIT.usage : printError(error);
  } finally {
    await shutDown();
  }
}

function parseDate(text: string): number {
  if (!z.iso.date().safeParse(text).success) throw new InvalidArgumentError('Write a date such as 2025-01-31.');
  return Math.max(0, Date.parse(text));
}

let isInterrupted = false;

async function interrupt(): Promise<void> {
  // npm and libraries pass a signal on, so one can come several times.
  if (isInterrupted) return;
  isInterrupted = true;
  tell('Interrupted. The same command goes on from here.');
  setTimeout(() => process.exit(EXIT.interrupted), SHUTDOWN_LIMIT_MS);
  await shutDown();
  process.exit(EXIT.interrupted);
}
