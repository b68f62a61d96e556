import type { Command } from 'commander';
import { concludeRun } from '../conclude.ts';
import { addConfigOptions, addExamples, addOutputOptions, type ConfigFlags, choice, wholeNumber } from '../options.ts';
import { checkOutputs, type OutputFlags } from '../output.ts';
import { reopenCouncil } from '../reopen.ts';
import { type Mode, modeOf } from '../terminal.ts';
import { visitRoom } from '../visit-room.ts';

interface ResumeFlags extends ConfigFlags, OutputFlags {
  mode?: Mode;
  maxTokens?: number;
}

export function define(command: Command): void {
  command
    .argument('[run]', "a run's id or the start of it (default: the latest)")
    .addOption(choice('--mode <mode>', 'default: room on a terminal', ['room', 'plain']))
    .option('--max-tokens <number>', 'start no further turn once the whole run has used this many', wholeNumber);
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council resume', 'council resume --format json']);
  command.action(resume);
}

async function resume(id: string | undefined, flags: ResumeFlags): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const budget = flags.maxTokens === undefined ? {} : { max_tokens: flags.maxTokens };
  const { host, session } = await reopenCouncil(id ?? null, flags, budget);
  session.resume();
  if (mode === 'room') await visitRoom({ host, session }, flags);
  else await concludeRun(session, flags, session.run.state.rules.ci);
}
