import type { Command } from 'commander';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { reopenCouncil } from '../../workflows/council/councils.ts';
import { carryOut } from '../carry-out.ts';
import { contextOptionsOf } from '../context-options.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  type ConfigFlags,
  effortOption,
  modeOption,
  WHICH_RUN,
} from '../options.ts';
import { checkOutputs, type OutputFlags } from '../output/result.ts';
import { type Mode, modeOf } from '../terminal.ts';

interface AskFlags extends ConfigFlags, OutputFlags {
  mode?: Mode;
  runId?: string;
  finding?: string;
}

export function define(command: Command): void {
  command
    .argument('<question...>', 'what the members and the chairman should look at')
    .option('--run-id <run>', WHICH_RUN)
    .option('--finding <id>', 'the finding that the question is about')
    .addOption(effortOption())
    .addOption(modeOption());
  addConfigOptions(addOutputOptions(command));
  addExamples(command, [
    'council ask "would a retry make this worse?"',
    'council ask "is this reachable?" --finding F2',
  ]);
  command.action(ask);
}

async function ask(words: string[], flags: AskFlags): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const options = await contextOptionsOf(flags);
  const session = await reopenCouncil(flags.runId ?? null, options);
  const asked = session.run.state.turns.length;
  await session.send({ type: 'round', question: words.join(' '), finding: flags.finding?.toUpperCase() ?? null });
  await carryOut(session, flags, false);
  const { status, turns } = session.run.state;
  if (mode !== 'room' && status === 'finished' && !turns.slice(asked).some(({ answer }) => answer)) {
    throw new CouncilError(
      'No seat answered the question.',
      'Each cause is shown above. Try again with `council resume`.',
      EXIT.inconclusive,
    );
  }
}
