import { type Command, InvalidArgumentError, Option } from 'commander';
import { EFFORTS, type Effort } from '../config/effort.ts';
import { FORMATS, type Format } from '../report/formats.ts';
import { MODES } from './terminal.ts';

/** Describes the argument or option that picks a stored run. */
export const WHICH_RUN = "a run's id or the start of it (default: the latest)";

export interface ConfigFlags {
  config?: string;
  trust?: boolean;
}

export interface EffortFlag {
  effort?: Effort;
}

export interface ProofFlags {
  prove?: boolean;
}

export interface SubjectFlags {
  uncommitted?: boolean;
  staged?: boolean;
  base?: string;
  commit?: string;
  pr?: number;
  patch?: string;
  file?: string[];
  path?: string[];
  maxBytes?: string;
  alwaysSend?: string[];
}

/** Every command takes these. */
export function addConfigOptions(command: Command): Command {
  return command
    .option('--config <file>', "use this file, trusted, in place of the project's council.config.yaml")
    .option('--trust', "run the commands and seats that the project's configuration names, this once");
}

export function addSubjectOptions(command: Command): Command {
  const subjects = [
    new Option('--uncommitted', 'staged, unstaged and untracked changes'),
    new Option('--staged', 'what the next commit would hold'),
    new Option('--base <ref>', 'everything since the merge base with REF, working tree included'),
    new Option('--commit <ref>', 'one commit, or a range such as main..HEAD'),
    new Option('--pr <number>', 'a GitHub pull request, through gh').argParser(wholeNumber),
    new Option('--patch <file>', 'a unified diff (- is standard input)'),
    new Option('--file <path>', 'a document or source file; repeats (- is standard input)').argParser(collect),
  ];
  for (const option of subjects) {
    const others = subjects.filter((other) => other !== option).map((other) => other.attributeName());
    command.addOption(option.conflicts(others).helpGroup('What to review:'));
  }
  const path = new Option('--path <path>', 'only this file, folder or glob; :!PATH leaves one out; repeats').argParser(
    collect,
  );
  command.addOption(path.conflicts('file').helpGroup('What to review:'));
  command.addOption(
    new Option('--always-send <pattern>', 'review these files although they look vendored or generated; repeats')
      .argParser(collect)
      .helpGroup('What to review:'),
  );
  return command.addOption(
    new Option('--max-bytes <size>', 'the most text to review, such as 5MB (default: 2MB)').helpGroup(
      'What to review:',
    ),
  );
}

export function addOutputOptions(command: Command, usual: Format = 'text'): Command {
  return command
    .addOption(choice('--format <format>', `how to print the result (default: ${usual})`, FORMATS))
    .addOption(outputOption());
}

export function outputOption(): Option {
  return new Option('--output <[format=]file>', 'also write the result to a file; repeats').argParser(collect);
}

/** An option with a fixed set of values, in any letter case. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, description).choices(values).argParser((text) => {
    if (values.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Use one of: ${values.join(', ')}.`);
  });
}

/** `--format text|json`, for commands whose result is not a review. */
export function textOrJson(): Option {
  return choice('--format <format>', 'how to print the result', ['text', 'json']).default('text');
}

/** `--mode room|plain`. A command that has a `ci` mode says in `ci` what that does. */
export function modeOption(ci?: string): Option {
  const modes = MODES.filter((mode) => mode !== 'ci' || ci !== undefined);
  const ways = `the room (the default on a terminal) or plain output${ci ? `; ci ${ci}` : ''}`;
  return choice('--mode <mode>', ways, modes);
}

/** With neither flag, `prove` is undefined and the configuration decides. */
export function addProofOptions(command: Command): Command {
  return command
    .option('--prove', 'prove critical and high findings by running the reviewed code in a sandbox')
    .option('--no-prove', 'run no proof, whatever the configuration says');
}

export function effortOption(): Option {
  return choice('--effort <level>', "how hard every seat reasons (default: each seat's own)", EFFORTS);
}

/** The settings that `--prove` and `--effort` override. */
export function runSettings({ prove, effort }: ProofFlags & EffortFlag): ProofFlags & EffortFlag {
  return { ...(prove !== undefined && { prove }), ...(effort && { effort }) };
}

export function newWaiversOption(): Option {
  return new Option('--accept-new-waivers', 'in CI, honour waivers that the change itself adds');
}

export function adrOption(): Option {
  return new Option('--adr <file>', "your written rebuttal, needed to lift a block by the rail's peer");
}

export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Use a whole number.');
  return Number(text);
}

/** `F2`, also from `f2`, `2` or `F2,`. */
export function findingId(text: string): string {
  return text.replace(/^f?(\d+),?$/i, 'F$1');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
