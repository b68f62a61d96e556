import { CouncilError, EXIT } from '../../common/errors.ts';
import { workerOf } from '../../record/runs.ts';
import { linesText } from '../../report/inert.ts';
import type { Workflow } from '../workflow.ts';
import { statusResult } from './results.ts';
import { PhaseSession } from './session.ts';
import type { PhaseState } from './state.ts';
import { progressOf } from './state.ts';
import { openPhaseContext, phasePosition, readPhaseState } from './store.ts';
import { statusLines } from './text.ts';
import { PHASE_TOOL } from './tool.ts';

export const workflow: Workflow = {
  async resume(id, options) {
    const state = await readPhaseState(options.folders, { runId: id });
    const { status, next_command: next } = statusResult(state);
    // A builder seat would start again beside the work that is in the checkout.
    if (isBuiltByHand(state) && (status === 'ready' || status === 'in_progress')) {
      throw new CouncilError(
        `Run ${id} is built in your checkout, and waits for its next step.`,
        `That is \`${next}\`. \`council phase run\` hands it to a builder seat.`,
      );
    }
    return (await PhaseSession.open(await openPhaseContext(options, { runId: id }), id)).proceed();
  },
  triage: {
    refuse: ({ id }) =>
      new CouncilError(
        `Run ${id} is a review of a phase, whose findings are the builder's to fix or rebut.`,
        'From a HOLD, `council phase resume --accept --reason TEXT` passes the phase.',
      ),
  },
  composite: {
    positionOf: async (id, folders) =>
      phasePosition(await readPhaseState(folders, { runId: id }), workerOf(folders, id) !== null),
    async report(id, { folders }) {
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
  },
  tool: PHASE_TOOL,
};

function isBuiltByHand(state: PhaseState): boolean {
  return state.worktree === null && (state.rulings.length > 0 || progressOf(state).outset !== null);
}
