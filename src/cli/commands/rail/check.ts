import type { Command } from 'commander';
import { CouncilError } from '../../../common/errors.ts';
import type { Config } from '../../../config/config.ts';
import { parseSeatRef } from '../../../config/values.ts';
import { readAdr } from '../../../engine/triage/adr.ts';
import { requireReason } from '../../../engine/triage/apply.ts';
import { openRail } from '../../../workflows/rail/check.ts';
import { concludeRun } from '../../conclude.ts';
import {
  addExamples,
  addOutputOptions,
  addSubjectOptions,
  adrOption,
  type ConfigFlags,
  modeOption,
  newWaiversOption,
  type SubjectFlags,
} from '../../options.ts';
import { checkOutputs, findPlaceFor, type OutputFlags } from '../../output/result.ts';
import { selectionOf, subjectSettings } from '../../selection.ts';
import { type Mode, modeOf } from '../../terminal.ts';
import { visitReview } from '../../visit-room.ts';

interface Flags extends ConfigFlags, SubjectFlags, OutputFlags {
  mode?: Mode;
  p0?: boolean;
  both?: boolean;
  primary?: string;
  peer?: string;
  override?: string;
  adr?: string;
  acceptNewWaivers?: boolean;
}

export function defineCheck(command: Command): void {
  command
    .description('review a change with as many seats as its tier asks for')
    .addOption(modeOption('makes an outage inconclusive'))
    .option('--p0', 'treat the change as tier L2, whatever its size')
    .option('--both', 'ask the primary and the peer, whatever the tier')
    .option('--primary <seat>', 'the seat with the veto, as NAME or NAME:MODEL (default: claude)')
    .option('--peer <seat>', 'the seat that blocks only with proof (default: codex)')
    .option('--override <reason>', 'let this exact change pass; audited')
    .addOption(adrOption())
    .addOption(newWaiversOption());
  addSubjectOptions(addOutputOptions(command)).action(check);
  addExamples(command, [
    'council rail check --staged',
    'council rail check --base main --mode ci --format json',
    'council rail check --override "Hotfix" --adr docs/adr/0012-raw-query.md',
  ]);
}

async function check(flags: Flags): Promise<void> {
  checkOutputs(flags);
  const mode = modeOf(flags);
  const [folders, selection] = await Promise.all([findPlaceFor(flags), selectionOf(flags, 'ignore')]);
  if (flags.override !== undefined) await Promise.all([requireReason(flags.override), readAdr(folders, flags.adr)]);
  else if (flags.adr !== undefined) throw new CouncilError('--adr backs an override.', 'Add --override "reason".');

  const { config: configFile, trust, p0, both, acceptNewWaivers } = flags;
  const manner = { ci: mode === 'ci', p0, both, acceptNewWaivers };
  const options = { folders, configFile, trust, flags: settingsOf(flags), ...manner };
  // The report's code loads while git is at work.
  const [session] = await Promise.all([
    openRail(selection ?? { kind: 'branch' }, options),
    import('../../../report/render.ts'),
  ]);
  const hasSeats = session.run.state.participants.length > 0;
  if (mode === 'room' && hasSeats && flags.override === undefined) await visitReview(session, flags);
  else await concludeRun(session, flags, true);
}

function settingsOf({ primary, peer, ...flags }: Flags): Partial<Config> {
  const [first = null, second = null] = [primary, peer].map((seat) => (seat === undefined ? null : parseSeatRef(seat)));
  return { ...subjectSettings(flags), rail: { primary: first, peer: second } };
}
