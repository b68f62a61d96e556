import type { Command } from 'commander';
import { addConfigOptions, addExamples } from '../options.ts';
import { defineDriving } from './pair/drive.ts';
import { defineEnding } from './pair/end.ts';
import { defineLooking } from './pair/look.ts';
import { defineMessages } from './pair/messages.ts';

export function define(command: Command): void {
  defineDriving(command);
  defineLooking(command);
  defineMessages(command);
  defineEnding(command);
  addExamples(addConfigOptions(command), [
    'council pair start "Add a --json flag to the export command"',
    'council pair whisper impl "Keep the old flag working"',
    'council pair done impl',
  ]);
}
