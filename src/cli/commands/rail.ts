import type { Command } from 'commander';
import { workflow } from '../../workflows/rail/workflow.ts';
import { defineGate } from '../gate-command.ts';
import { addConfigOptions, addExamples } from '../options.ts';
import { definePromote } from './rail/promote.ts';

export function define(command: Command): void {
  defineGate(command.command('check').description('review a change with as many seats as its tier asks for'), workflow);
  definePromote(addConfigOptions(command.command('promote')));
  addExamples(addConfigOptions(command), ['council rail check --staged']);
}
