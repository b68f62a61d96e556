import { relative } from 'node:path';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { isPresent } from '../../common/paths.ts';
import { findFolders } from '../../config/folders.ts';
import { answerAgent, answerGit } from '../../hooks/answer.ts';
import type { Host } from '../../hooks/hosts.ts';
import { HOSTS } from '../../hooks/hosts.ts';
import type { HookEdit } from '../../hooks/install/files.ts';
import { installHook, uninstallHook } from '../../hooks/install/install.ts';
import { isInsideSeat } from '../../seats/environment.ts';
import { addConfigOptions, addExamples, type ConfigFlags, textOrJson, wholeNumber } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';

type HookFlags = ConfigFlags & FormatFlag;

export function define(command: Command): void {
  const add = (name: string, summary: string, examples: string[]): Command =>
    addExamples(addConfigOptions(command.command(name).description(summary)), examples).addArgument(hostArgument());

  add('install', "add council's hook, beside any others", ['council hook install git', 'council hook install claude'])
    .addOption(textOrJson())
    .action(install);
  add('uninstall', "remove council's hook, and nothing else", ['council hook uninstall git'])
    .addOption(textOrJson())
    .action(uninstall);
  const runner = add('run', 'what an installed hook runs; for lefthook and the like too', ['council hook run git'])
    .argument('[files...]', 'ignored: some hook managers add the staged files')
    .addOption(
      new Option('--block-code <number>', 'the exit code that blocks a commit')
        .argParser(wholeNumber)
        .default(EXIT.fail),
    )
    .action(run);
  const parseOptions = runner.parseOptions.bind(runner);
  runner.parseOptions = (args) => parseOptions(process.env.PRE_COMMIT ? withFileNamesAsOperands(args) : args);
  addExamples(addConfigOptions(command), [
    'council hook install git        review each commit',
    'council hook install claude     review when Claude Code wants to stop',
  ]);
}

async function install(host: Host, flags: HookFlags): Promise<void> {
  if (flags.trust) {
    throw new CouncilError(
      'A hook with --trust would run whatever any later commit names.',
      'Run `council trust`, then install the hook without --trust.',
    );
  }
  const edit = await installHook(await findFolders(), host, flags.config);
  printEdit(flags, host, edit, edit.changed ? 'Installed in' : 'Already installed in');
}

async function uninstall(host: Host, flags: HookFlags): Promise<void> {
  const edit = await uninstallHook(await findFolders(), host);
  printEdit(flags, host, edit, edit.changed ? 'Removed from' : 'Not installed in');
}

async function run(
  host: Host,
  files: string[],
  { config, trust, blockCode }: ConfigFlags & { blockCode: number },
): Promise<void> {
  if (isInsideSeat()) return;
  const settings = { configFile: config, trust };
  if (host !== 'git') process.stdout.write(`${JSON.stringify(await answerAgent(settings))}\n`);
  else if (await answerGit(settings, files.length > 0)) process.exitCode = blockCode;
}

/** pre-commit adds file names with no `--` before them, and a file may be named `--trust`. */
function withFileNamesAsOperands(args: string[]): string[] {
  return args.map((word, index) => {
    const isFile = word.startsWith('-') && index === args.lastIndexOf(word) && isPresent(word);
    return isFile ? `./${word}` : word;
  });
}

function printEdit(flags: HookFlags, host: Host, edit: HookEdit, lead: string): void {
  print(flags, { host, ...edit }, () => [`${lead} ${relative('.', edit.file)}.`, ...edit.notes]);
}

function hostArgument(): Argument {
  return new Argument('<host>', 'git: before a commit; an agent: when it stops').choices(HOSTS).argParser((text) => {
    if (HOSTS.some((host) => host === text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Use one of: ${HOSTS.join(', ')}.`);
  });
}
