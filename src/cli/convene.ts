import { CouncilError } from '../common/errors.ts';
import type { Config } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { parseSeatRef } from '../config/values.ts';
import { readProofConsent } from '../engine/proofs/consent.ts';
import { definedSeats, howToAddASeat } from '../seats/catalogue.ts';
import type { Selection } from '../subject/subject.ts';
import { type Councils, openCouncils } from '../workflows/council/councils.ts';
import { carryOut, visitRoom } from './carry-out.ts';
import { playDemo } from './commands/demo.ts';
import { printDryRun } from './dry-run.ts';
import { refuseGuessedCommand } from './guessed-command.ts';
import type { ConfigFlags, EffortFlag, ProofFlags, SubjectFlags } from './options.ts';
import { checkOutputs, findFoldersFor, type OutputFlags } from './output/result.ts';
import { loadRoom, type RoomWindow } from './room.ts';
import { selectionOf, subjectSettings } from './selection.ts';
import { type Mode, modeOf } from './terminal.ts';

export interface CouncilFlags extends ConfigFlags, SubjectFlags, ProofFlags, EffortFlag, OutputFlags {
  mode?: Mode;
  preset?: string;
  members?: string;
  chairman?: string;
  lang?: string;
  extraRounds?: number;
  maxTokens?: number;
  fresh?: boolean;
  dryRun?: boolean;
  override?: string;
  acceptNewWaivers?: boolean;
}

/** With a window, which is open already, the council sits in the room. */
export async function convene(request: string, flags: CouncilFlags, window?: RoomWindow): Promise<void> {
  checkOutputs(flags);
  // The screens load while git answers. A failure is reported where they are shown.
  if (window) loadRoom().catch(() => {});
  const folders = await findFoldersFor(flags);
  refuseGuessedCommand(request, folders);
  if (flags.override?.trim() === '')
    throw new CouncilError('--override needs a reason.', 'Say why this subject may pass.');
  const ci = flags.mode === 'ci';
  const { preset = null } = flags;
  const selection = await selectionOf(flags, ci ? 'ignore' : 'read');
  const councils = await councilsFor(flags, { folders, selection, request });

  if (flags.dryRun) return printDryRun(await councils.plan(request, preset), councils.context, flags);
  const isBare = request === '' && selection === null;
  if (isBare && Object.keys(flags).length === 0 && (await hasNoSeat(councils))) {
    return playDemo({}, `No seat is installed, so this is the demo. ${howToAddASeat()}`, window);
  }
  if (!window) return carryOut(await councils.convene(request, preset), flags);
  await visitRoom({ councils, preset, request: isBare ? null : request }, flags, window);
}

/** Refuses every flag that cannot work, so that it is an error for the shell and not for the room. */
async function councilsFor(
  flags: CouncilFlags,
  asked: { folders: Folders; selection: Selection | null; request: string },
): Promise<Councils> {
  const { config: configFile, trust, fresh, acceptNewWaivers, preset = null } = flags;
  const options = { configFile, trust, fresh, acceptNewWaivers, ...asked, ci: flags.mode === 'ci' };
  const hasConsent = modeOf(flags) === 'room' && readProofConsent(asked.folders) === 'always';
  const councils = await openCouncils({
    ...options,
    flags: settingsOf({ prove: hasConsent || undefined, ...flags }),
  });
  councils.route('', preset);
  return councils;
}

/** A seat that the user has named or defined is worth an explanation, and not the demo, even when it cannot sit. */
async function hasNoSeat({ context: { project, seatRegistry } }: Councils): Promise<boolean> {
  const isOwn = definedSeats(project.config).length > 0 || project.untrusted.some(({ seat }) => seat !== null);
  return !isOwn && project.config.members === null && (await seatRegistry.detect()).length === 0;
}

function settingsOf(flags: CouncilFlags): Partial<Config> {
  const members = flags.members?.split(',').filter((name) => name.trim() !== '');
  if (members?.length === 0)
    throw new CouncilError('--members names no seat.', 'Give a list, such as --members gemini,codex.');
  const settings: Partial<Config> = {
    members: members?.map((name) => parseSeatRef(name)),
    chairman: flags.chairman === undefined ? undefined : parseSeatRef(flags.chairman),
    effort: flags.effort,
    lang: flags.lang,
    extra_rounds: flags.extraRounds,
    max_tokens: flags.maxTokens,
    prove: flags.prove,
    ...subjectSettings(flags),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
