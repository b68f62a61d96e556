import { EXIT } from '../../common/errors.ts';
import { linesText } from '../../report/inert.ts';
import type { Workflow } from '../workflow.ts';
import { decideReview } from './kind.ts';
import { listPair } from './queries.ts';
import { drivePair, openPairContext } from './session.ts';
import { readPair } from './store.ts';
import { pairLines } from './text.ts';
import { PAIR_TOOL } from './tool.ts';

export const workflow: Workflow = {
  resume: async (id, options) => drivePair(await openPairContext(id, options), id),
  triage: { decide: decideReview },
  async describe(id, site) {
    const result = await listPair(site, id);
    return { json: result, text: () => linesText(pairLines(result)), exitCode: EXIT[result.outcome] };
  },
  reviewOf: async (id, folders) => readPair(folders, id).verdicts.at(-1)?.run ?? null,
  tool: PAIR_TOOL,
};
