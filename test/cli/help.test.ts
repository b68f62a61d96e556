import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMAND_GROUPS } from '../../src/cli/command-table.ts';

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];

function helpOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

test.each(COMMAND_GROUPS.flatMap(({ commands }) => commands))(
  'the help of $name and of its subcommands has examples, and explains every argument',
  async ({ name, load }) => {
    const top = new Command(name);
    (await load()).define(top);
    for (const command of withSubcommands(top)) {
      expect(helpOf(command), command.name()).toMatch(/\nExamples:\n.*council /);
      const inputs = [...command.registeredArguments, ...command.options];
      expect(inputs.filter(({ description }) => !description).map((input) => input.name())).toEqual([]);
    }
  },
);
