import * as z from 'zod';
import { openContext } from '../../engine/context.ts';
import { reopenReview } from '../../engine/review/runner.ts';
import { namedFiles } from '../../subject/named-files.ts';
import { defineTool, textArgument } from '../tool.ts';
import { confine, ONE_SUBJECT, SUBJECT_ARGUMENTS, selectSubject } from '../tool-subject.ts';
import type { Workflow } from '../workflow.ts';
import { reviewWorkflow } from '../workflow.ts';
import { openCouncils } from './councils.ts';
import { COUNCIL } from './kind.ts';

const tool = defineTool({
  name: 'convene',
  description: `Convene a council: several models review a change, plan or question, and code checks their evidence. Takes minutes and spends the user's quota. ${ONE_SUBJECT}; a code review defaults to the branch.`,
  input: z.strictObject({
    request: textArgument('The question, with the context that the members need'),
    preset: textArgument('Such as code-review, planning, risk-assessment; default: by the request'),
    ...SUBJECT_ARGUMENTS.shape,
    resume: textArgument('An interrupted run to carry on'),
  }),
  async call({ request = '', preset = null, resume, ...input }, { options }) {
    const { folders } = options;
    if (resume !== undefined) {
      const session = await reopenReview(COUNCIL, resume, await openContext(options));
      const { status, decision } = session.run.state;
      // A verdict that was reached stays as it is.
      return status !== 'finished' || decision?.outcome === 'inconclusive' ? session.resume() : session;
    }
    const selection = selectSubject(input, folders);
    // With no other subject, the council reads the files that the request names.
    if (!selection) for (const name of namedFiles(request, folders)) confine(name, folders);
    return (await openCouncils({ ...options, selection })).convene(request, preset);
  },
});

export const workflow: Workflow = { ...reviewWorkflow(COUNCIL), tool };
