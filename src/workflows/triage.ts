import { CouncilError, EXIT } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import type { Decision } from '../engine/decision.ts';
import type { TriageIntent } from '../engine/intents.ts';
import type { RunState } from '../engine/state.ts';
import { reopenRun } from '../engine/store/store.ts';
import { summaryOf } from '../engine/store/summary.ts';
import { requireAdr } from '../engine/triage/adr.ts';
import { applyTriage, triageRefusal } from '../engine/triage/apply.ts';
import type { RunSummary } from '../record/summary.ts';
import { loadWorkflow } from './registry.ts';
import { decideImported } from './result-file/decide.ts';
import { ownerOf, pickRun, positionOf, reviewOfRun } from './stored-runs.ts';
import type { RunPosition, Workflow } from './workflow.ts';

/** A review after the user's word, and the run that is listed for it: itself, or the one that it is a part of. */
export interface Triaged {
  review: RunState;
  owner: RunSummary & RunPosition;
}

/** Applies intents to a stored run's review, or none of them if one is refused. */
export async function triageStored(folders: Folders, id: string | null, intents: TriageIntent[]): Promise<Triaged> {
  const site = { folders, world: realWorld };
  const stored = reopenRun(await reviewOfRun(folders, pickRun(folders, id)), site);
  const { run } = stored;
  const known = run.state.notices.length;
  try {
    const triage = await triageRuleOf(run.state);
    if ('refuse' in triage) throw triage.refuse(run.state);
    const decide = (state: RunState): Decision => triage.decide(state);
    const refusal = intents.map((intent) => triageRefusal(run.state, intent)).find(Boolean);
    if (refusal) throw new CouncilError(refusal, `\`council show ${run.state.id}\` prints the run as it stands.`);
    for (const intent of intents) requireAdr(run.state, decide(run.state), intent);
    for (const intent of intents) {
      // None was refused above, so one that is refused now is a duplicate that an earlier intent has covered.
      if (!triageRefusal(run.state, intent)) await applyTriage(run, intent, { folders, decide });
    }
    await triage.onTriaged?.(run.state, site);
  } finally {
    await stored.close();
  }
  const loss = run.state.notices[known];
  if (loss) throw new CouncilError(loss, 'Then run this command again.', EXIT.inconclusive);
  const owner = await ownerOf(folders, summaryOf(run.state));
  return { review: run.state, owner: { ...owner, ...(await positionOf(folders, owner)) } };
}

export async function triageRuleOf({ kind, imported }: RunState): Promise<Workflow['triage']> {
  return imported ? { decide: (state) => decideImported(state, imported) } : (await loadWorkflow(kind)).triage;
}

/** For a review within another run: where that run stands now. */
export function ownerLines({ review, owner: { id, kind, state, outcome } }: Triaged): string[] {
  if (id === review.id) return [];
  return [`It is a review of the ${kind} run ${id}, which is now ${state}${outcome === state ? '' : ` (${outcome})`}.`];
}
