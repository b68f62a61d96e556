import type { Command } from 'commander';
import { addConfigOptions, addExamples } from '../options.ts';
import { defineCheck } from './rail/check.ts';
import { definePromote } from './rail/promote.ts';

export function define(command: Command): void {
  defineCheck(addConfigOptions(command.command('check')));
  definePromote(addConfigOptions(command.command('promote')));
  addExamples(addConfigOptions(command), ['council rail check --staged']);
}
