import { CouncilError, EXIT } from '../../common/errors.ts';
import { linesText } from '../../report/inert.ts';
import type { Workflow } from '../workflow.ts';
import { statusResult } from './results.ts';
import { PhaseSession } from './session.ts';
import { openPhaseContext, readPhaseState } from './store.ts';
import { statusLines } from './text.ts';
import { PHASE_TOOL } from './tool.ts';

export const workflow: Workflow = {
  resume: async (id, options) =>
    (await PhaseSession.open(await openPhaseContext(options, { runId: id }), id)).proceed(),
  triage: {
    refuse: ({ id }) =>
      new CouncilError(
        `Run ${id} is a review of a phase, whose findings are the builder's to fix or rebut.`,
        'From a HOLD, `council phase resume --accept --reason TEXT` passes the phase.',
      ),
  },
  async describe(id, { folders }) {
    const result = statusResult(await readPhaseState(folders, { runId: id }));
    const unfinished = result.status === 'hold' ? EXIT.fail : EXIT.inconclusive;
    return {
      json: result,
      text: () => linesText(statusLines(result)),
      exitCode: result.current_phase === null ? EXIT.pass : unfinished,
    };
  },
  reviewOf: async (id, folders) =>
    (await readPhaseState(folders, { runId: id })).rulings.findLast(({ review }) => review)?.review ?? null,
  tool: PHASE_TOOL,
};
