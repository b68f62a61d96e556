import type { Command } from 'commander';
import { oneLine } from '../../common/text.ts';
import { findFolders } from '../../config/folders.ts';
import { resultOf } from '../../report/result/result.ts';
import { ownerLines, triageStored } from '../../workflows/triage.ts';
import { addConfigOptions, addExamples, adrOption, choice, textOrJson, WHICH_RUN } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';

interface OverrideFlags extends FormatFlag {
  outcome: 'pass' | 'fail';
  reason: string;
  adr?: string;
}

export function define(command: Command): void {
  addConfigOptions(command)
    .argument('[run]', WHICH_RUN)
    .addOption(choice('--outcome <outcome>', 'your outcome', ['pass', 'fail']).makeOptionMandatory())
    .requiredOption('--reason <text>', 'why; it goes into the audit chain')
    .addOption(adrOption())
    .addOption(textOrJson())
    .action(override);
  addExamples(command, ['council override --outcome pass --reason "Hotfix; the finding is tracked separately"']);
}

async function override(id: string | undefined, flags: OverrideFlags): Promise<void> {
  const { outcome, reason, adr } = flags;
  const { review, owner } = await triageStored(await findFolders(), id ?? null, [
    { type: 'override', outcome, reason, adr },
  ]);
  const result = resultOf(review);
  print(flags, result, () => [
    `Run ${result.run} is now ${outcome.toUpperCase()} by your word (computed: ${result.computed_outcome.toUpperCase()}).`,
    ...ownerLines({ review, owner }),
    `This holds until the subject changes: ${oneLine(result.subject.description)}.`,
  ]);
}
