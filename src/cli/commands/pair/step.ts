import { Argument, type Command, InvalidArgumentError } from 'commander';
import { realWorld } from '../../../common/world.ts';
import { findFolders } from '../../../config/folders.ts';
import type { RecordSite } from '../../../record/journal.ts';
import { SEATS } from '../../../workflows/pair/events.ts';
import { addConfigOptions, addExamples } from '../../options.ts';
import type { FormatFlag } from '../../output/print.ts';
import { addStepOutput } from '../../output/print.ts';

export interface StepFlags extends FormatFlag {
  runId?: string;
}

/** A subcommand that acts on a stored pair and asks no model. */
export function addStep(pair: Command, name: string, summary: string, examples: string[]): Command {
  const command = pair
    .command(name)
    .description(summary)
    .option('--run-id <run>', "a pair's id or the start of it (default: the latest)");
  return addExamples(
    addConfigOptions(addStepOutput(command)),
    examples.map((example) => `council pair ${name} ${example}`.trim()),
  );
}

export function seatArgument(): Argument {
  return wordArgument('<seat>', 'which seat', SEATS);
}

/** One of a few words, in any letter case. */
export function wordArgument(name: string, description: string, words: readonly string[]): Argument {
  return new Argument(name, description).choices(words).argParser((text) => {
    if (words.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Use one of: ${words.join(', ')}.`);
  });
}

export async function here(): Promise<RecordSite> {
  return { folders: await findFolders(), world: realWorld };
}
