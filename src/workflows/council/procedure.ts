import type { Preset } from '../../config/presets/preset.ts';
import type { Procedure, TurnContext } from '../../engine/procedure.ts';
import { extraRound, nextStage, shardsOf } from './agenda.ts';
import { synthesisPrompt } from './chairman-prompt.ts';
import { CHAIRMAN_FORM, MEMBER_FORM, missingFrom, missingRulings } from './forms.ts';
import { decideCouncil } from './gate.ts';
import { opinionPrompt, rebuttalPrompt } from './member-prompts.ts';

/** Opinions, cross-review, synthesis and extra rounds. */
export function councilProcedure(preset: Preset): Procedure {
  return {
    forbidden: preset.forbidden,
    nextStage,
    extraRound,
    shardsOf,
    formOf: ({ role }) => (role === 'chairman' ? CHAIRMAN_FORM : MEMBER_FORM),
    prompt: promptFor,
    check: (answer, { stage, state }, isLastTry) =>
      missingFrom(answer, stage.name, preset) ??
      (stage.name === 'synthesis' && !isLastTry ? missingRulings(answer, state) : null),
    decide: decideCouncil,
  };
}

function promptFor(turnContext: TurnContext): string {
  if (turnContext.stage.name === 'opinion') return opinionPrompt(turnContext);
  return turnContext.stage.name === 'rebuttal' ? rebuttalPrompt(turnContext) : synthesisPrompt(turnContext);
}
