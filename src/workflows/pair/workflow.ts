import { EXIT } from '../../common/errors.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import type { RecordSite } from '../../record/journal.ts';
import { workerOf } from '../../record/runs.ts';
import { linesText } from '../../report/inert.ts';
import type { Workflow } from '../workflow.ts';
import { decideReview } from './kind.ts';
import { pairPosition } from './outcome.ts';
import { listPair } from './queries.ts';
import { headOfSeat } from './result.ts';
import { verdictOn } from './reviewer.ts';
import { drivePair, openPairContext } from './session.ts';
import { changePair, readPair } from './store.ts';
import { pairLines } from './text.ts';
import { PAIR_TOOL } from './tool.ts';

export const workflow: Workflow = {
  resume: async (id, options) => drivePair(await openPairContext(id, options), id),
  triage: { decide: decideReview, onTriaged: takeUsersWord },
  composite: {
    async positionOf(id, folders) {
      const state = readPair(folders, id);
      return pairPosition(state, await headOfSeat(state, 'impl'), workerOf(folders, id) !== null);
    },
    async report(id, site) {
      const result = await listPair(site, id);
      return { json: result, text: () => linesText(pairLines(result)), exitCode: EXIT[result.outcome] };
    },
    reviewOf: async (id, folders) => readPair(folders, id).verdicts.at(-1)?.run ?? null,
  },
  tool: PAIR_TOOL,
};

/** A verdict follows its review when the user dismisses a finding there, or overrides it. */
async function takeUsersWord(review: RunState, site: RecordSite): Promise<void> {
  if (review.parent === null || outcomeOf(review) === 'inconclusive') return;
  await changePair(site, review.parent, ({ verdicts }) =>
    verdicts
      .filter(({ run }) => run === review.id)
      .map((verdict) => ({
        type: 'revised',
        verdict: { ...verdict, ...verdictOn(review, verdict.commit), byUser: true },
      })),
  );
}
