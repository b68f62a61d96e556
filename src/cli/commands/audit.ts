import type { Command } from 'commander';
import { plain } from '../../common/text.ts';
import { findFolders } from '../../config/folders.ts';
import { addConfigOptions, addExamples, textOrJson } from '../options.ts';
import { overdueSwitches } from '../overdue-switches.ts';
import { defineCaseSummary } from './audit/case-summary.ts';
import { defineFindings } from './audit/findings.ts';
import { defineFpRate } from './audit/fp-rate.ts';
import { defineLabel } from './audit/label.ts';
import { defineSearch } from './audit/search.ts';
import { defineSeats } from './audit/seats.ts';
import { defineVerify } from './audit/verify.ts';
import { defineWriteGuardSummary } from './audit/writeguard-summary.ts';

/** Each takes the configuration options and `--format text|json` besides its own. */
const SUBCOMMANDS: Record<string, (command: Command) => void> = {
  verify: defineVerify,
  search: defineSearch,
  seats: defineSeats,
  findings: defineFindings,
  label: defineLabel,
  'fp-rate': defineFpRate,
  'case-summary': defineCaseSummary,
  'writeguard-summary': defineWriteGuardSummary,
};

export function define(command: Command): void {
  for (const [name, defineSubcommand] of Object.entries(SUBCOMMANDS)) {
    defineSubcommand(addConfigOptions(command.command(name)).addOption(textOrJson()));
  }
  command.hook('preAction', async () => {
    for (const { detail, fix } of await overdueSwitches(await findFolders()))
      process.stderr.write(plain(`Warning: ${detail}. ${fix}\n`));
  });
  addExamples(addConfigOptions(command), [
    'council audit verify',
    'council audit search override',
    'council audit seats',
    'council audit findings',
    'council audit case-summary --window-days 7',
  ]);
}
