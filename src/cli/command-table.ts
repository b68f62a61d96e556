import type { Command } from 'commander';

export interface CommandEntry {
  name: string;
  summary: string;
  /** Only the command that runs is loaded. Its `define` adds arguments, options, examples and the action. */
  load: () => Promise<{ define: (command: Command) => void }>;
}

export interface CommandGroup {
  heading: string;
  commands: CommandEntry[];
}

export const COMMAND_GROUPS: CommandGroup[] = [
  {
    heading: 'Getting started:',
    commands: [],
  },
  {
    heading: 'The record:',
    commands: [],
  },
  {
    heading: 'Workflows:',
    commands: [],
  },
  {
    heading: 'Integrations:',
    commands: [],
  },
];
