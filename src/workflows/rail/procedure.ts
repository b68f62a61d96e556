import type { Answer } from '../../engine/answers/answer.ts';
import { passOrBlock } from '../../engine/answers/answer.ts';
import { answerForm } from '../../engine/answers/form.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Participant } from '../../engine/events.ts';
import { oneStage, type Procedure, type TurnContext } from '../../engine/procedure.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import type { RunState } from '../../engine/state.ts';
import { isGrave } from '../../findings/blocking.ts';
import { decideRail } from './decide.ts';
import { holderOf, termsOf } from './terms.ts';

const blindStage = oneStage('rail');

/** One blind turn for each reviewer, over the floor checks of a code review. It serves any plan from `planRail`. */
export async function railProcedure({ project }: RunContext): Promise<Procedure> {
  const { forbidden } = await project.preset('code-review');
  return {
    forbidden,
    nextStage: (state) => (state.participants.length > 0 ? blindStage(state) : null),
    withholdsFiles,
    formOf: () => answerForm({}),
    prompt,
    check,
    decide: decideRail,
  };
}

function withholdsFiles(state: RunState, { id }: Participant): boolean {
  return termsOf(state).sandbox === 'diff-only' && holderOf(state, 'peer')?.id === id;
}

function prompt({ state, participant, shard, seat, workspace, world }: TurnContext): string {
  const readsFiles = seat.readsFiles && !withholdsFiles(state, participant);
  const reader = { contextTokens: seat.contextTokens, readsFiles };
  const subject = subjectView(state, state.shards[shard] ?? { parts: [] }, reader, workspace);
  return renderPrompt('rail', { ...subject, persona: participant.persona, rubrics: termsOf(state).rubrics }, world);
}

/** A grave finding is a BLOCK in itself, and must not be lost for want of the word. */
function check(answer: Answer): string | null {
  return passOrBlock(answer) || answer.findings.some(isGrave) ? null : '`verdict` must be "PASS" or "BLOCK"';
}
