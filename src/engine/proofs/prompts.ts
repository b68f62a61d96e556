import type { Finding } from '../../findings/finding.ts';
import { stands } from '../../findings/finding.ts';
import type { ScriptRun } from '../../findings/proof.ts';
import { isReproduced } from '../../findings/proof-rules.ts';
import type { AnswerPart } from '../answers/form.ts';
import { findingHeadline, findingText } from '../prompts/finding-text.ts';
import { renderPrompt } from '../prompts/render.ts';
import { kindView, seesFiles } from '../prompts/subject-view.ts';
import { shardOf } from '../queries.ts';
import type { TurnContext } from '../review/kind.ts';
import type { RunState } from '../state.ts';
import { asksOf, PROOF_STAGE } from './requests.ts';

/** A blind opinion's prompt, with the request for proofs after it. So every kind of review asks alike. */
export function withProofRequest(prompt: string, turn: TurnContext): string {
  const { state, stage, world } = turn;
  if (stage.round > 0 || state.rules.prove !== 'always') return prompt;
  const view = {
    ...guideView(state),
    failing: withRerun(turn, 'wrong').map(findingHeadline).join('\n'),
    broken: withRerun(turn, 'broken')
      .map((finding) => findingText(finding, 'quote'))
      .join('\n\n'),
  };
  return `${prompt}\n\n${renderPrompt('proof-request', view, world)}`;
}

/** What proofs add to the answer of a turn. */
export function proofPartsOf(turn: TurnContext): AnswerPart[] {
  const { state, stage, participant } = turn;
  if (stage.asks) return ['responses', 'corrections', 'proofs'];
  if (participant.role === 'chairman') return ['objections'];
  if (stage.round > 0) return ['proofs'];
  if (state.rules.prove !== 'always') return [];
  return withRerun(turn, 'broken').length > 0 ? ['responses', 'proofs'] : ['proofs'];
}

export function proofPrompt({ state, stage, participant, shard, seat, workspace, world }: TurnContext): string {
  const ids = asksOf(state, stage, participant.id).flatMap((ask) => (ask.shard === shard ? ask.finding : []));
  const knowsHow = state.turns.some(
    (turn) =>
      turn.participant === participant.id &&
      turn.shard === shard &&
      turn.answer &&
      (turn.stage === PROOF_STAGE || state.rules.prove === 'always'),
  );
  const view = {
    ...guideView(state),
    knowsHow,
    isSecondTry: stage.isSecondTry,
    readsFiles: seesFiles(state.subject, seat, workspace),
    findings: state.findings
      .filter(({ id }) => ids.includes(id))
      .map((finding) => findingText(finding, 'excerpt'))
      .join('\n\n'),
  };
  return renderPrompt('proof', view, world);
}

/** The findings that an earlier review reproduced, by what their scripts give now. */
function withRerun({ state, shard }: TurnContext, result: ScriptRun['result']): Finding[] {
  return state.findings
    .filter((finding) => stands(finding) && isReproduced(finding) && shardOf(state, finding) === shard)
    .filter(({ proof }) => proof?.rerun?.result === result);
}

function guideView(state: RunState): object {
  return { ...kindView(state), tools: state.rules.proofTools, setup: state.rules.setup };
}
