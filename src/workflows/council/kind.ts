import type { Preset, Route } from '../../config/presets/preset.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Author, Rules } from '../../engine/events.ts';
import { withLetters } from '../../engine/member-names.ts';
import { isWebRun } from '../../engine/queries.ts';
import type { ReviewKind, ReviewOrder, ReviewSetup } from '../../engine/review/kind.ts';
import type { Run } from '../../engine/run.ts';
import type { Finding } from '../../findings/finding.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { extraRound, nextStage, shardsOf } from './agenda.ts';
import { synthesisPrompt } from './chairman-prompt.ts';
import { councilForm, councilParts, missingEditRulings, missingFrom, missingRulings } from './forms.ts';
import { decideCouncil } from './gate.ts';
import { opinionPrompt, rebuttalPrompt } from './member-prompts.ts';
import { findEarlierReview, inheritedFindings, rememberRun } from './reuse.ts';
import { rosterOf, seatCouncil } from './roster.ts';

export interface CouncilInput {
  preset: Preset;
  route: Route;
  /** See `Rules`. */
  topic?: string;
  /** What the request's words were taken to mean. */
  notes?: string[];
  /** Ask again even where an earlier run could serve. */
  fresh?: boolean;
  /** The run whose findings a builder has worked on: it is the previous review. */
  after?: Run;
  /** An earlier review of that work. It serves again while the work is the same, whatever else has changed. */
  reviewed?: Run;
  /** That builder. */
  author?: Author;
}

/** Opinions, cross-review, synthesis and extra rounds. */
export const COUNCIL: ReviewKind<CouncilInput, undefined> = {
  name: 'council',
  setUp,
  nextStage,
  extraRound,
  isChairmans: ({ name }) => name === 'synthesis',
  waitsForChecks: ({ name }) => name === 'synthesis',
  shardsOf,
  forbidden: ({ rules }) => rules.preset?.forbidden,
  formOf: councilForm,
  partsOf: councilParts,
  prompt(turn) {
    if (turn.stage.name === 'opinion') return opinionPrompt(turn);
    return turn.stage.name === 'rebuttal' ? rebuttalPrompt(turn) : synthesisPrompt(turn);
  },
  check: (answer, { stage, state, shard }, isLastTry) =>
    (state.rules.preset && missingFrom(answer, stage.name, state.rules.preset)) ??
    (stage.name === 'synthesis' && !isLastTry ? missingRulings(answer, state) : null) ??
    (stage.name === 'opinion' && !isLastTry ? missingEditRulings(answer, state, shard) : null),
  decide: decideCouncil,
  onDecided: rememberRun,
};

async function setUp(
  { subject, request, input, ...order }: ReviewOrder<CouncilInput> & { rules: Rules },
  context: RunContext,
): Promise<ReviewSetup<undefined>> {
  const { preset, route, fresh, after, reviewed, author } = input;
  const { project, seatRegistry, world } = context;
  const { quorum, ...roster } =
    rosterOf(after) ?? (await seatCouncil(project.config, preset, seatRegistry, isWebRun(preset, subject)));
  const participants = withLetters(roster.participants, [subject.snapshot?.branch, subject.description]);
  const notes = [...roster.notes, ...(input.notes ?? [])];
  const topic = input.topic && (await maskSecrets(input.topic));
  const rules = { ...order.rules, topic, preset, route, quorum, author, extraRounds: project.config.extra_rounds };
  const found = fresh
    ? null
    : await findEarlierReview({ request, subject, rules, participants, startedAt: world.now() }, context, {
        after,
        reviewed,
      });
  if (!found) return { participants, notes, rules, terms: undefined };
  const { earlier: run, lineage } = found;
  const findings = (): Promise<Finding[]> => inheritedFindings({ lineage, subject }, run, context.workspaces);
  return { participants, notes, rules, terms: undefined, earlier: { run, lineage, findings } };
}
