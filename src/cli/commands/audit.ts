import type { Command } from 'commander';
import { addConfigOptions, addExamples, textOrJson } from '../options.ts';
import { defineSearch } from './audit/search.ts';
import { defineSeats } from './audit/seats.ts';
import { defineVerify } from './audit/verify.ts';

/** Each takes the configuration options and `--format text|json` besides its own. */
const SUBCOMMANDS: Record<string, (command: Command) => void> = {
  verify: defineVerify,
  search: defineSearch,
  seats: defineSeats,
};

export function define(command: Command): void {
  for (const [name, defineSubcommand] of Object.entries(SUBCOMMANDS)) {
    defineSubcommand(addConfigOptions(command.command(name)).addOption(textOrJson()));
  }
  addExamples(addConfigOptions(command), [
    'council audit verify',
    'council audit search override',
    'council audit seats',
  ]);
}
