import * as z from 'zod';
import { CouncilError } from '../../common/errors.ts';
import type { ContextOptions } from '../../engine/context.ts';
import { reopenContext } from '../../engine/context.ts';
import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { defineTool, textArgument } from '../tool.ts';
import type { Workflow } from '../workflow.ts';
import type { Fix } from './fix.ts';
import { reportFix } from './report.ts';
import type { FixOrder } from './start.ts';
import { startFix } from './start.ts';
import { findSource, fixPosition, reviewOfFix } from './stored.ts';

const tool = defineTool({
  name: 'fix',
  description:
    "Have a builder seat fix a review's findings in a worktree of its own, and the council review the patch. Only the user applies it.",
  input: z.strictObject({
    run: textArgument('Default: the latest review'),
    findings: z.array(z.string().min(1)).describe('Such as F1; default: all that count').optional(),
  }),
  call: async ({ run = null, findings }, { options }) =>
    fixRun(await findSource(options.folders, run), options, { findings }),
});

export const workflow: Workflow = {
  async resume(id, options) {
    const { parent } = readRun(options.folders, id).state;
    const { state } = await fixPosition(id, options.folders);
    if (!['running', 'interrupted', 'waiting'].includes(state)) {
      throw new CouncilError(
        `The fix ${id} is over (${state}), so there is nothing to resume.`,
        `\`council show ${id}\` prints it, and \`council fix ${id}\` starts another.`,
      );
    }
    return fixRun(readRun(options.folders, parent), options, {});
  },
  triage: {
    refuse: ({ id }) => new CouncilError(`Run ${id} holds a builder's turns, and no findings.`, 'Name its review.'),
  },
  composite: { positionOf: fixPosition, report: reportFix, reviewOf: reviewOfFix, printsAsReview: true },
  tool,
};

/** Starts a fix with the seats and rules that the source had. */
export async function fixRun(source: Run, options: ContextOptions, order: Partial<FixOrder>): Promise<Fix> {
  const { rules, scripted } = source.state;
  return startFix({ builder: null, ...order, source }, await reopenContext(rules.source, { ...options, scripted }));
}
