import { CouncilError, EXIT } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import type { Decision } from '../engine/decision.ts';
import type { TriageIntent } from '../engine/intents.ts';
import type { RunState } from '../engine/state.ts';
import { reopenRun } from '../engine/store/store.ts';
import { requireAdr } from '../engine/triage/adr.ts';
import { applyTriage, triageRefusal } from '../engine/triage/apply.ts';
import { loadWorkflow } from './registry.ts';
import { pickRun, reviewOfRun } from './stored-runs.ts';

/** Applies intents to a stored run's review, or none of them if one is refused, and gives the review as it then stands. */
export async function triageStored(folders: Folders, id: string | null, intents: TriageIntent[]): Promise<RunState> {
  const stored = reopenRun(await reviewOfRun(folders, pickRun(folders, id)), { folders, world: realWorld });
  const { run } = stored;
  const known = run.state.notices.length;
  try {
    const { triage } = await loadWorkflow(run.state.kind);
    if ('refuse' in triage) throw triage.refuse(run.state);
    const decide = (state: RunState): Decision => triage.decide(state);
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
