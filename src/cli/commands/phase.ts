import { type Command, Option } from 'commander';
import { addConfigOptions, addExamples, addProofOptions, effortOption, modeOption } from '../options.ts';
import { addStepOutput } from '../output/print.ts';
import { begin, close, init, resume, run, status, submit } from './phase/steps.ts';

export function define(command: Command): void {
  const step = (name: string, summary: string, examples: string[]): Command => {
    const sub = addConfigOptions(command.command(name).description(summary));
    if (name !== 'init')
      sub.option('--run-id <run>', "a run's id or the start of it (default: this checkout's active run)");
    addStepOutput(sub);
    return addExamples(
      sub,
      examples.map((example) => `council phase ${name} ${example}`.trim()),
    );
  };

  addSetupOptions(
    step('init', 'read a plan and start a run', ['--plan PLAN.md', '--plan PLAN.md --builder codex --reviewer claude']),
  )
    .requiredOption('--plan <file>', 'the plan, in Markdown')
    .action(init);
  step('begin', "open the current phase and print the builder's brief", ['--format json']).action(begin);
  step('submit', "have the phase's work checked and reviewed", ['--packet packet.json'])
    .requiredOption('--packet <file>', "the builder's report (- is standard input)")
    .action(submit);
  step('status', 'show where the run stands', ['']).action(status);
  step('resume', 'go on after a HOLD, for one more round unless you choose otherwise', [
    '--reason "The fix is small"',
    '--accept --reason "Tracked separately"',
    '--amend --reason "Phase 2 was wrong"',
  ])
    .requiredOption('--reason <text>', 'why the run may go on')
    .option('--accept', 'pass the phase, with its open targets as carryforwards')
    .addOption(new Option('--amend', 'load the plan again').conflicts('accept'))
    .addOption(new Option('--plan <file>', 'load the amended plan from this file').conflicts('accept'))
    .option('--reviewer <seat>', 'give the review to another seat from now on')
    .option('--operator <name>', 'the person who decided this, where no terminal can confirm it; audited')
    .action(resume);
  step('close', 'end the run', ['', '--apply'])
    .option('--reason <text>', 'why, for the audit chain')
    .option('--apply', "bring the builder seat's passed work into your files, uncommitted")
    .addOption(new Option('--merge', 'merge that work into your branch').conflicts('apply'))
    .addOption(
      new Option('--discard', "throw the builder seat's worktree and branch away").conflicts(['apply', 'merge']),
    )
    .action(close);
  addSetupOptions(
    step('run', 'have a builder seat work through the phases in its own worktree', ['', '--plan PLAN.md']),
  )
    .addOption(new Option('--plan <file>', 'start a run of this plan first, as init does').conflicts('runId'))
    .addOption(modeOption())
    .action(run);
  addExamples(addConfigOptions(command), [
    'council phase init --plan PLAN.md',
    'council phase run',
    'council phase status',
  ]);
}

function addSetupOptions(command: Command): Command {
  return addProofOptions(command)
    .addOption(effortOption())
    .option('--profile <name>', "default, healthbot or one of the project's own")
    .option('--builder <seat>', 'who builds (default: claude)')
    .option('--reviewer <seat>', 'who reviews (default: codex)');
}
