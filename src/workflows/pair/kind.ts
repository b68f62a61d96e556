import * as z from 'zod';
import { shortCommit } from '../../common/hash.ts';
import { worstOf } from '../../common/severity.ts';
import type { Answer } from '../../engine/answers/answer.ts';
import { passOrBlock } from '../../engine/answers/answer.ts';
import { answerForm } from '../../engine/answers/form.ts';
import type { Decision } from '../../engine/decision.ts';
import { findingHeadline } from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import { answeredTurns } from '../../engine/queries.ts';
import type { ReviewKind } from '../../engine/review/kind.ts';
import { oneStage } from '../../engine/review/kind.ts';
import type { RunState } from '../../engine/state.ts';
import { isOpenBlocker } from '../../findings/blocking.ts';
import { isFinal } from './agenda.ts';
import type { PairRound } from './state.ts';
import { type PairTurn, SHARED_KEYS, toldImplementerView, turnView, whisperProblem } from './turn.ts';

const STAGE = 'review';
const FEWEST_CHECKS = 3;

const KEYS = {
  checks: z.array(z.object({ check: z.string(), evidence: z.string(), result: z.enum(['holds', 'fails', 'unknown']) })),
  recomputed: z.object({ what: z.string(), how: z.string(), value: z.string(), agrees: z.boolean() }).nullable(),
  ...SHARED_KEYS,
};
const FORM = answerForm(['findings', 'verdict'], KEYS);

export type Review = Answer & z.output<z.ZodObject<typeof KEYS>>;

export function reviewKindOf(turn: PairTurn, round: PairRound): ReviewKind<undefined, undefined, Review> {
  const { seats, diffOnly, verdicts, earlier } = turn.state;
  return {
    name: 'pair',
    skipsDoneWhen: true,
    setUp: async () => ({
      participants: [seats.review.participant],
      rules: { author: seats.impl.participant },
      terms: undefined,
    }),
    nextStage: oneStage(STAGE),
    withholdsFiles: () => diffOnly,
    formOf: () => FORM,
    prompt(asked) {
      const lastReview = verdicts.at(-1)?.text ?? earlier?.findings.join('\n');
      const view = { commit: shortCommit(round.commit), isFinal: isFinal(round), lastReview };
      return renderPrompt(
        'pair-review',
        { ...turnView(turn), ...toldImplementerView(turn.state), ...subjectView(asked), ...view },
        asked.world,
      );
    },
    check(answer, _asked, isLastTry) {
      if (passOrBlock(answer) === null) return '`verdict` must be PASS or BLOCK';
      // A thin PASS is sent back once. If it stays thin, the review says so.
      const thinness = !isLastTry && passOrBlock(answer) === 'PASS' ? thinnessOf(answer) : null;
      return whisperProblem(turn, answer, { isLast: isFinal(round), isFirstTry: !isLastTry }) ?? thinness;
    },
    decide: decideReview,
  };
}

/** The reviewer's BLOCK blocks, and so does a critical or high finding whose quote holds, whatever else is said or lost. */
export function decideReview(state: RunState): Decision {
  const reviews = reviewsOf(state);
  const decided = (outcome: Decision['outcome'], verdict: string | null, reasons: string[]): Decision => {
    return { outcome, reasons, card: null, facts: { verdict, reviewed_commit: state.subject.snapshot?.head } };
  };
  const grave = state.findings.filter(isOpenBlocker);
  if (grave.length > 0) return decided('fail', 'BLOCK', grave.map(findingHeadline));
  if (state.shards.length === 0) {
    return decided('inconclusive', null, ['The work holds nothing that a seat can read.']);
  }
  if (reviews.length < state.shards.length) return decided('inconclusive', null, ['The reviewer gave no verdict.']);
  if (!reviews.some((review) => passOrBlock(review) === 'BLOCK'))
    return decided('pass', 'PASS', ['The reviewer passes this commit.']);
  return isBlockDismissed(state)
    ? decided('pass', 'PASS', ['The findings that the reviewer blocked on are dismissed.'])
    : decided('fail', 'BLOCK', ['The reviewer blocks this commit.']);
}

/** A BLOCK rests on the gravest of the reviewer's findings, so it falls when the user has dismissed all of those. */
function isBlockDismissed({ findings }: RunState): boolean {
  const raised = findings.filter(({ floor, raisedBy }) => !floor && !raisedBy);
  const worst = worstOf(raised.map(({ severity }) => severity));
  const gravest = raised.filter(({ severity }) => severity === worst);
  return gravest.length > 0 && gravest.every(({ status }) => status === 'waived');
}

export function reviewsOf(state: RunState): Review[] {
  return answeredTurns(state, STAGE).map(({ answer }) => answer as Review);
}

export function thinnessOf({ checks, recomputed }: Review): string | null {
  if (checks.length < FEWEST_CHECKS) return 'it has fewer than 3 `checks`';
  return recomputed ? null : 'it has no `recomputed` number';
}
