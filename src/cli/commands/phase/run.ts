import { CouncilError, EXIT } from '../../../common/errors.ts';
import { plain } from '../../../common/text.ts';
import { drivePhases } from '../../../phase/drive.ts';
import type { RunChoice } from '../../../phase/ledger.ts';
import { disarm } from '../../../report/inert.ts';
import { planLines, rulingLines, statusLines } from '../../../report/phase.ts';
import { print } from '../../print.ts';
import type { Mode } from '../../terminal.ts';
import { type CharterFlags, startRun, venueOfRun, watchAloud } from './steps.ts';

interface RunFlags extends Partial<CharterFlags>, RunChoice {
  mode?: Mode;
  format?: string;
}

export async function run({ plan, ...flags }: RunFlags): Promise<void> {
  if (plan !== undefined) say(planLines({ ...(await startRun({ ...flags, plan })), next_command: null }));
  else if (flags.profile ?? flags.builder ?? flags.reviewer) {
    throw new CouncilError("A run's profile and seats are fixed at its start.", 'Add --plan FILE to start a new run.');
  }
  const venue = await venueOfRun(flags);
  const result = await drivePhases(venue, {
    runId: flags.runId,
    ...watchAloud(),
    onDecision: (decided) => say(rulingLines(decided)),
  });
  print({ format: flags.format ?? 'text' }, result, () => statusLines(result));
  process.exitCode = result.status === 'hold' ? EXIT.fail : EXIT.pass;
}

function say(lines: string[]): void {
  process.stderr.write(`${disarm(plain(lines.join('\n')))}\n`);
}
