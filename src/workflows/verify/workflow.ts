import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { seatRefOrNull } from '../../config/config.ts';
import { gateWorkflow, planGate } from '../gate.ts';
import type { Workflow } from '../workflow.ts';
import { VERIFY } from './kind.ts';

const LONGEST_INTENT = 20_000;

export const workflow: Workflow = gateWorkflow(VERIFY, {
  description: 'Have one model of another vendor try to fault your document or change.',
  options: {
    author: {
      value: 'seat[:model]',
      help: 'who wrote it (default: `builder` of the configuration, else claude)',
      forAgents: 'Who wrote it, usually you: claude, codex or gemini[:model]',
    },
    intent: {
      value: 'text',
      help: 'what the work was meant to do; the peer holds it against that',
      forAgents: 'What the work was meant to do',
    },
    peer_provider: { value: 'seat[:model]', help: 'who reviews it (default: as independent of the author as can be)' },
    task: {
      value: 'id',
      help: 'the same task and stage again is its next iteration, 3 at most',
      forAgents: 'The same task and stage again is its next iteration, 3 at most',
    },
    stage: { value: 'name', help: 'such as spec, plan or code (default: review)', forAgents: 'Such as plan or code' },
    floor_only: { help: 'run the floor checks and ask no model', forAgents: 'Ask no model' },
  },
  ci: "counts only the base's waivers",
  format: 'jsonl',
  examples: [
    'council verify --author claude:opus                  the branch; exit 1 if blocked, 3 if inconclusive',
    'council verify --file plan.md --task T-12 --stage plan --output plan-review.md',
    'council verify --staged --floor-only',
  ],
  plan(request, { author, intent, peer_provider: provider, task, stage, floor_only: floorOnly }) {
    const peer = seatRefOrNull(provider);
    const flags = { ...request.flags, ...(peer && { peer_review: { provider: peer } }) };
    return planGate(
      VERIFY,
      { author: seatRefOrNull(author), peer, task, stage, floorOnly },
      { ...request, flags, request: checkIntent(intent) },
    );
  },
});

function checkIntent(intent: string | undefined): string {
  if (intent === undefined) return '';
  if (oneLine(intent) !== '' && intent.length <= LONGEST_INTENT) return intent.trim();
  throw new CouncilError(
    `The intent needs 1 to ${LONGEST_INTENT.toLocaleString('en')} characters.`,
    'Say in a few sentences what the work was meant to do.',
  );
}
