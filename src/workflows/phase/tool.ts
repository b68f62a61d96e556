import * as z from 'zod';
import { CouncilError } from '../../common/errors.ts';
import { parseSeatRef } from '../../config/values.ts';
import { type RunContext, reopenContext } from '../../engine/context.ts';
import type { Tool } from '../tool.ts';
import { defineTool, need, textArgument } from '../tool.ts';
import { confine } from '../tool-subject.ts';
import { beginPhase } from './begin.ts';
import { closePhases } from './close.ts';
import { initPhases } from './init.ts';
import type { TurnObserver } from './review.ts';
import { observerOf } from './review.ts';
import { phaseStatus } from './status.ts';
import { readPhaseState } from './store.ts';
import { submitPhase } from './submit.ts';

const INPUT = z.strictObject({
  step: z.enum(['init', 'begin', 'submit', 'status', 'close']),
  plan: textArgument('init: the Markdown file'),
  profile: z
    .string()
    .regex(/^[\w-]+$/)
    .describe('init')
    .optional(),
  builder: textArgument('init: you, such as codex'),
  packet: z
    .union([z.looseObject({}), z.string()])
    .describe("submit: begin's packet_template, filled in")
    .optional(),
  run: textArgument('Default: the active run'),
});

export const PHASE_TOOL: Tool = defineTool({
  name: 'phase',
  description:
    'Build a written plan one reviewed phase at a time: init, then for each phase begin, do the work, submit. On HOLD, stop and tell the user.',
  input: INPUT,
  async call(input, { options, tell }) {
    const state = input.step === 'init' ? null : await readPhaseState(options.folders, { runId: input.run });
    // Closing a run and starting it again would shed its HOLD, or the bounces that lead to one.
    if (input.step === 'close' && (state?.hold || state?.current)) {
      throw new CouncilError('Only the user can close a run that is not complete.', 'Tell them where it stands.');
    }
    const context = await reopenContext({ configFile: state?.configFile ?? null, effort: state?.effort }, options);
    const { signal } = context.lifetime;
    signal.throwIfAborted();
    return take(input, context, { runId: state?.id, ...observerOf(tell, signal) });
  },
});

function take(
  input: z.output<typeof INPUT>,
  context: RunContext,
  observer: TurnObserver & { runId?: string },
): Promise<object> {
  switch (input.step) {
    case 'init': {
      const builder = input.builder === undefined ? undefined : parseSeatRef(input.builder);
      return initPhases(context, {
        plan: confine(need(input, 'plan'), context.folders),
        profile: input.profile,
        builder,
      });
    }
    case 'begin':
      return beginPhase(context, observer);
    case 'submit':
      return submitPhase(context, { ...observer, packet: need(input, 'packet') });
    case 'status':
      return phaseStatus(context, observer);
    case 'close':
      return closePhases(context, { runId: observer.runId, reason: 'Closed by an agent, over MCP.' });
  }
}
