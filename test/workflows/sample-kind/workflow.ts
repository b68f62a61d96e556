// A whole kind of review. With one line in the registry it has a command, an MCP tool, and all that the record offers.
import { answerForm } from '../../../src/engine/answers/form.ts';
import { subjectView } from '../../../src/engine/prompts/subject-view.ts';
import { answeredTurns } from '../../../src/engine/queries.ts';
import { oneStage } from '../../../src/engine/review/kind.ts';
import { chooseReviewer } from '../../../src/engine/seating.ts';
import { isOpenBlocker } from '../../../src/findings/blocking.ts';
import { gateWorkflow, planGate } from '../../../src/workflows/gate.ts';

const SAMPLE = {
  name: 'sample',
  async setUp({ input }, context) {
    const { author, reviewer } = await chooseReviewer({ author: null, named: null }, context);
    return { participants: reviewer ? [reviewer] : [], rules: { author }, terms: { focus: input.focus ?? 'defects' } };
  },
  nextStage: oneStage('sample'),
  formOf: () => answerForm(['findings'], {}),
  prompt: (turn) =>
    `Look for ${turn.state.rules.workflow.focus}. Answer as JSON, with a summary and findings.\n${subjectView(turn).body}`,
  decide(state) {
    const decided = (outcome, reasons) => ({
      outcome,
      reasons,
      card: null,
      facts: { focus: state.rules.workflow.focus },
    });
    const blockers = state.findings.filter(isOpenBlocker).map(({ title }) => title);
    if (blockers.length > 0) return decided('fail', blockers);
    const isRead = answeredTurns(state, 'sample').length >= state.shards.length;
    return isRead ? decided('pass', ['Nothing blocks.']) : decided('inconclusive', ['The reviewer gave no answer.']);
  },
};

export const workflow = gateWorkflow(SAMPLE, {
  description: 'Have one reviewer look for one kind of defect.',
  options: { focus: { value: 'topic', help: 'what to look for', forAgents: 'What to look for' } },
  ci: "counts only the base's waivers",
  examples: ['council sample --focus races'],
  plan: (request, given) => planGate(SAMPLE, given, request),
});
