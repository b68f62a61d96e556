import { CouncilError, EXIT } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import type { TriageIntent } from '../engine/session.ts';
import type { RunState } from '../engine/state.ts';
import { reopenRun } from '../engine/store/store.ts';
import { requireAdr } from '../engine/triage/adr.ts';
import { applyTriage, triageRefusal } from '../engine/triage/apply.ts';
import { DECIDERS } from './deciders.ts';

/** Applies intents to a stored run, or none of them if one is refused, and gives the run as it then stands. */
export async function triageStored(folders: Folders, id: string | null, intents: TriageIntent[]): Promise<RunState> {
  const stored = await reopenRun(id, { folders, world: realWorld });
  const { run } = stored;
  const known = run.state.notices.length;
  try {
    const decide = DECIDERS[run.state.kind];
    if (!decide) {
      throw new CouncilError(
        `Run ${run.state.id} is a ${run.state.kind} run, which takes no triage.`,
        'Name another run.',
      );
    }
    const refusal = intents.map((intent) => triageRefusal(run.state, intent)).find(Boolean);
    if (refusal) throw new CouncilError(refusal, `\`council show ${run.state.id}\` prints the run as it stands.`);
    for (const intent of intents) requireAdr(run.state, decide(run.state), intent);
    for (const intent of intents) await applyTriage(run, intent, { folders, decide });
  } finally {
    await stored.close();
  }
  const loss = run.state.notices[known];
  if (loss) throw new CouncilError(loss, 'Then run this command again.', EXIT.inconclusive);
  return run.state;
}
