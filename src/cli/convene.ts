import { CouncilError } from '../common/errors.ts';
import { closest } from '../common/suggest.ts';
import type { Config } from '../config/config.ts';
import { parseSeatRef } from '../config/values.ts';
import { readProofConsent } from '../engine/proofs/consent.ts';
import { definedSeats, howToAddASeat } from '../seats/catalogue.ts';
import type { Selection } from '../subject/subject.ts';
import { type Councils, openCouncils } from '../workflows/council/councils.ts';
import { carryOut, visitRoom } from './carry-out.ts';
import { COMMAND_GROUPS } from './command-table.ts';
import { playDemo } from './commands/demo.ts';
import { printDryRun } from './dry-run.ts';
import type { ConfigFlags, ProofFlags, SubjectFlags } from './options.ts';
import { checkOutputs, findFoldersFor, type OutputFlags } from './output/result.ts';
import { selectionOf, subjectSettings } from './selection.ts';
import { type Mode, modeOf } from './terminal.ts';

export interface CouncilFlags extends ConfigFlags, SubjectFlags, ProofFlags, OutputFlags {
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

/** What people type out of habit, and the command that does it here. */
const OTHER_TOOLS_WORDS = new Map(
  Object.entries({
    runs: ['status', 'list', 'ls', 'log', 'history'],
    'runs prune': ['prune', 'clean'],
    init: ['config', 'setup'],
    doctor: ['login', 'seats', 'models'],
    resume: ['continue', 'retry'],
    waive: ['dismiss'],
  }).flatMap(([command, words]) => words.map((word): [string, string] => [word, command])),
);

export async function convene(request: string, flags: CouncilFlags): Promise<void> {
  refuseMistypedCommand(request);
  if (flags.override?.trim() === '')
    throw new CouncilError('--override needs a reason.', 'Say why this subject may pass.');
  const mode = modeOf(flags);
  const ci = mode === 'ci';
  const { preset = null } = flags;
  const selection = await selectionOf(flags, ci ? 'ignore' : 'read');
  const councils = await councilsFor(flags, selection);

  if (flags.dryRun) return printDryRun(await councils.plan(request, preset), councils.context, flags);
  const isBare = request === '' && selection === null;
  if (isBare && Object.keys(flags).length === 0 && (await hasNoSeat(councils))) {
    return playDemo({}, `No seat is installed, so this is the demo. ${howToAddASeat()}`);
  }
  if (mode !== 'room' || flags.override !== undefined) return carryOut(await councils.convene(request, preset), flags);
  await visitRoom({ councils, preset, request: isBare ? null : request }, flags);
}

/** Refuses every flag that cannot work, so that it is an error for the shell and not for the room. */
async function councilsFor(flags: CouncilFlags, selection: Selection | null): Promise<Councils> {
  checkOutputs(flags);
  const { config: configFile, trust, fresh, acceptNewWaivers, preset = null } = flags;
  const options = { configFile, trust, fresh, acceptNewWaivers, selection, ci: flags.mode === 'ci' };
  const folders = await findFoldersFor(flags);
  const hasConsent = modeOf(flags) === 'room' && readProofConsent(folders) === 'always';
  const councils = await openCouncils({
    ...options,
    folders,
    flags: settingsOf({ prove: hasConsent || undefined, ...flags }),
  });
  councils.route('', preset);
  return councils;
}

/** A slip of the fingers must not cost a council. */
function refuseMistypedCommand(request: string): void {
  const names = COMMAND_GROUPS.flatMap(({ commands }) => commands.map(({ name }) => name));
  const near = /^[\w-]+$/.test(request) ? closest(request, [...names, 'help', 'version']) : null;
  const meant = OTHER_TOOLS_WORDS.get(request.toLowerCase()) ?? near;
  if (meant === null) return;
  const command = meant === 'version' ? '--version' : meant;
  throw new CouncilError(
    `"${request}" is no command. Did you mean \`council ${command}\`?`,
    'To put it to the council, write a request of more than one word.',
  );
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
    lang: flags.lang,
    extra_rounds: flags.extraRounds,
    max_tokens: flags.maxTokens,
    prove: flags.prove,
    ...subjectSettings(flags),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
