import { useKillSwitch } from '../../builders/kill-switch.ts';
import { realWorld } from '../../common/world.ts';
import { openContext } from '../../engine/context.ts';
import type { Rules } from '../../engine/events.ts';
import { baseRules, runStartOf } from '../../engine/run-start.ts';
import type { Subject } from '../../subject/subject.ts';
import type { GateRequest, PlannedReview } from '../gate.ts';
import { planGate } from '../gate.ts';
import { RAIL } from './kind.ts';
import type { RailChoices } from './setup.ts';
import type { DisabledTerms } from './terms.ts';

/** Freezes the subject and plans its check. Nothing is asked yet, and no run is stored. */
export async function planRail(request: GateRequest, choices: RailChoices = {}): Promise<PlannedReview> {
  const { folders, world = realWorld, within } = request;
  const disabled = await useKillSwitch('COUNCIL_RAIL_DISABLE', { folders, world, run: null });
  if (disabled === null) return planGate(RAIL, choices, request);
  // The project's files may be the very reason for the switch, so none is read, and the run looks at nothing.
  const context = await openContext({ folders, world, within, revision: null });
  const nothing = { snapshot: null, files: [], background: [], notes: [], hits: [] };
  const subject: Subject = { kind: 'question', description: 'nothing', id: world.token(), ...nothing };
  const rules: Rules<DisabledTerms> = { ...(await baseRules(context, subject)), workflow: { disabled } };
  const start = runStartOf({ kind: RAIL.name, request: '', subject, rules }, context);
  return { plan: { procedure: RAIL, start, participants: [], notes: [] }, context };
}
