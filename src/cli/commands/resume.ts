import type { Command } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import { concludeRun } from '../conclude.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  type ConfigFlags,
  modeOption,
  WHICH_RUN,
  wholeNumber,
} from '../options.ts';
import { checkOutputs, type OutputFlags } from '../output/result.ts';
import { chamberOf } from '../reopen.ts';
import { type Mode, modeOf } from '../terminal.ts';
import { visitReview, visitRoom } from '../visit-room.ts';

interface ResumeFlags extends ConfigFlags, OutputFlags {
  mode?: Mode;
  maxTokens?: number;
}

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .addOption(modeOption())
    .option('--max-tokens <number>', 'start no further turn once the whole run has used this many', wholeNumber);
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council resume', 'council resume --format json']);
  command.action(resume);
}

async function resume(id: string | undefined, flags: ResumeFlags): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const budget = flags.maxTokens === undefined ? {} : { max_tokens: flags.maxTokens };
  const folders = await findFolders();
  const { state } = await readRun(folders, id ?? null);
  if (state.kind === 'pair') {
    throw new CouncilError(
      `Run ${state.id} is part of a pair.`,
      `Carry it on with \`council pair resume ${state.parent}\`.`,
    );
  }
  if (state.kind === 'phase') {
    throw new CouncilError(`Run ${state.id} is part of a phase run.`, '`council phase status` says how to go on.');
  }
  if (state.kind === 'rail' || state.kind === 'verify') {
    const resumeGate =
      state.kind === 'rail'
        ? (await import('../../workflows/rail/check.ts')).resumeRail
        : (await import('../../workflows/verify/verification.ts')).resumeVerification;
    const check = await resumeGate(state, { folders, configFile: flags.config, trust: flags.trust, flags: budget });
    return mode === 'room' ? visitReview(check, flags) : concludeRun(check, flags, true);
  }
  const host = await chamberOf(state, folders, flags, budget);
  const session = await host.open(state.id);
  session.resume();
  if (mode === 'room') await visitRoom({ host, session }, flags);
  else await concludeRun(session, flags, session.run.state.rules.ci);
}
