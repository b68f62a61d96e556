import type { Command } from 'commander';
import { addConfigOptions, addExamples } from '../options.ts';
import { defineCheck } from './rail/check.ts';

export function define(command: Command): void {
  defineCheck(addConfigOptions(command.command('check')));
  addExamples(addConfigOptions(command), ['council rail check --staged']);
}
