import { messageOf } from '../../common/errors.ts';
import { passOrBlock } from '../../engine/answers/answer.ts';
import { answerForm } from '../../engine/answers/form.ts';
import type { RunContext } from '../../engine/context.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import type { ReviewKind } from '../../engine/review/kind.ts';
import { oneStage } from '../../engine/review/kind.ts';
import type { Run } from '../../engine/run.ts';
import { isGrave } from '../../findings/blocking.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { decideRail } from './decide.ts';
import { checkEntry } from './entry.ts';
import { dropUnbackedOverride, refreshTerms } from './refresh.ts';
import type { RailChoices } from './setup.ts';
import { setUpRail } from './setup.ts';
import type { RailTerms } from './terms.ts';
import { holderOf, isRailCheck, RAIL_NAME } from './terms.ts';

const FORM = answerForm(['findings', 'rubric_id', 'verdict'], {});

/** One blind turn for each reviewer that the change's tier calls for. */
export const RAIL: ReviewKind<RailChoices, RailTerms> = {
  name: RAIL_NAME,
  skipsDoneWhen: true,
  skipsProofs: true,
  setUp: setUpRail,
  nextStage: oneStage('rail'),
  withholdsFiles: (state, { id }) => state.rules.workflow.sandbox === 'diff-only' && holderOf(state, 'peer')?.id === id,
  formOf: () => FORM,
  prompt(turn) {
    const { participant, state, world } = turn;
    const view = { ...subjectView(turn), persona: participant.persona, rubrics: state.rules.workflow.rubrics };
    return renderPrompt('rail', view, world);
  },
  // A grave finding is a BLOCK in itself, and must not be lost for want of the word.
  check: (answer) =>
    passOrBlock(answer) || answer.findings.some(isGrave) ? null : '`verdict` must be "PASS" or "BLOCK"',
  decide: decideRail,
  onDecided: recordCheck,
  onReopened: refreshTerms,
};

async function recordCheck(run: Run, { folders, world }: RunContext): Promise<void> {
  dropUnbackedOverride(run);
  if (!isRailCheck(run.state)) return;
  // The verdict stands even if it cannot be recorded.
  await appendAudit(folders, checkEntry(run.state), world).catch((error: unknown) =>
    run.emit({ type: 'notice', text: `The rail's queries will not count this check. ${messageOf(error)}` }),
  );
}
