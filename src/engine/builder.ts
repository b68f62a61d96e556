import { useKillSwitch } from '../builders/kill-switch.ts';
import type { AuditContext, Worktree } from '../builders/worktree.ts';
import { CouncilError, EXIT } from '../common/errors.ts';
import type { SeatRef } from '../config/config.ts';
import type { SeatRegistry } from '../seats/seat.ts';
import { MASK } from '../subject/secrets/scan.ts';
import { chooseSeats, type SeatChoice } from './choose-seats.ts';
import type { RunContext } from './context.ts';
import type { Participant, Rules } from './events.ts';
import { toParticipant } from './seating.ts';

const USUAL_BUILDERS = ['claude', 'codex'];

/** The seat that the user named, else `builder` of the configuration, else a present seat that can edit files. */
export async function chooseBuilder(
  named: SeatRef | null,
  { seatRegistry, project }: Pick<RunContext, 'seatRegistry' | 'project'>,
  { prefers = USUAL_BUILDERS, reviewer = null }: { prefers?: readonly string[]; reviewer?: SeatRef | null } = {},
): Promise<SeatChoice> {
  const needs = { named: named ?? project.config.builder, prefers, writes: true, independentOf: reviewer };
  const [choice] = await chooseSeats([needs], seatRegistry, { beside: reviewer ? [reviewer] : [] });
  const remedy = 'Name claude, codex, gemini, an ACP agent or a command seat. `council doctor` shows what is ready.';
  if (!choice) throw new CouncilError('No seat that can edit files is present.', remedy, EXIT.inconclusive);
  if (!seatRegistry.seat(choice.seat).builds)
    throw new CouncilError(`The seat ${choice.seat} cannot edit files.`, remedy);
  return choice;
}

export function seatBuilder(
  choice: Omit<SeatChoice, 'standsIn'>,
  seatRegistry: SeatRegistry,
  seated: readonly Participant[] = [],
): Participant {
  const persona = { title: 'builder', brief: '' };
  return toParticipant(choice, { role: 'builder', persona, weight: 0, searches: false }, seatRegistry, seated);
}

/** Stops, with the use audited, while builders are switched off. Call it before making a worktree, too. */
export async function requireWrites(context: AuditContext): Promise<void> {
  const reason = await useKillSwitch('COUNCIL_BUILDER_WRITE_DISABLE', context);
  if (reason === null) return;
  throw new CouncilError(
    `Builders are switched off: ${reason}`,
    'Unset COUNCIL_BUILDER_WRITE_DISABLE to let a seat write.',
    EXIT.inconclusive,
  );
}

/** Of masked commands, those that a builder can run. One that held a secret is left to council. */
export function builderChecks({ doneWhen }: Pick<Rules, 'doneWhen'>): string[] {
  return doneWhen.filter((command) => !command.includes(MASK));
}

/** What prompts/parts/builder.md needs. */
export function builderView({ protectedPaths }: Pick<Worktree, 'protectedPaths'>, commands: readonly string[]): object {
  return { protectedPaths: protectedPaths.join('  '), checks: commands, hasChecks: commands.length > 0 };
}
