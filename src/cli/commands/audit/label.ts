import type { Command } from 'commander';
import { oneLine } from '../../../common/text.ts';
import { realWorld } from '../../../common/world.ts';
import { findFolders } from '../../../config/folders.ts';
import { labelStored } from '../../../workflows/rail/label.ts';
import type { Label } from '../../../workflows/rail/records.ts';
import { LABELS } from '../../../workflows/rail/records.ts';
import { addExamples, choice, collect, findingId } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

interface LabelFlags extends FormatFlag {
  runId: string;
  label: Label;
  finding?: string[];
  reason?: string;
}

export function defineLabel(command: Command): void {
  command
    .description("say whether the rail's peer was right to block (case B)")
    .requiredOption('--run-id <run>', "a check's id or the start of it")
    .addOption(
      choice('--label <label>', 'false or true positive, 24 hours more, or none', LABELS).makeOptionMandatory(),
    )
    .option('--finding <id>', "only this finding; repeats (default: all of the run's case B findings)", collect)
    .option('--reason <text>', 'why; it goes into the audit chain')
    .action(label);
  addExamples(command, ['council audit label --run-id myefctkk571 --label fp --reason "The id is a parsed integer"']);
}

async function label(flags: LabelFlags): Promise<void> {
  const asked = { label: flags.label, reason: flags.reason, findings: flags.finding?.map(findingId) };
  const done = await labelStored(flags.runId, asked, { folders: await findFolders(), world: realWorld });
  print(flags, done, () => [
    ...done.findings.flatMap(({ finding, title, why }) => [
      `${flags.label === 'retracted' ? `Took back the label of ${finding}` : `Labelled ${finding} ${flags.label}`}: ${oneLine(title)}`,
      `  ${why}`,
    ]),
    `Run ${done.run} is ${done.outcome.toUpperCase()}.`,
  ]);
}
