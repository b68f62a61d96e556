import * as z from 'zod';
import { shortCommit } from '../../common/hash.ts';
import type { Answer } from '../../engine/answers/answer.ts';
import { passOrBlock } from '../../engine/answers/answer.ts';
import { answerForm } from '../../engine/answers/form.ts';
import type { Decision } from '../../engine/decision.ts';
import { oneStage, type Procedure } from '../../engine/procedure.ts';
import { findingHeadline } from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import { answeredTurns, membersOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { isOpenBlocker } from '../../findings/blocking.ts';
import { isFinal } from './agenda.ts';
import type { Round } from './state.ts';
import { SHARED_KEYS, type Turn, turnView, whisperProblem } from './turn.ts';

const STAGE = 'review';
const FEWEST_CHECKS = 3;

const KEYS = {
  checks: z.array(z.object({ check: z.string(), evidence: z.string(), result: z.enum(['holds', 'fails', 'unknown']) })),
  recomputed: z.object({ what: z.string(), how: z.string(), value: z.string(), agrees: z.boolean() }).nullable(),
  ...SHARED_KEYS,
};
const FORM = answerForm(KEYS);

export type Review = Answer & z.output<z.ZodObject<typeof KEYS>>;

export function reviewProcedure(turn: Turn, round: Round, run: Run): Procedure<Review> {
  return {
    forbidden: [],
    nextStage: oneStage(STAGE),
    withholdsFiles: () => turn.state.diffOnly,
    formOf: () => FORM,
    prompt: ({ state, shard, seat, workspace, world }) =>
      renderPrompt(
        'pair-review',
        {
          ...turnView(turn),
          ...subjectView(
            state,
            state.shards[shard] ?? { parts: [] },
            turn.state.diffOnly ? { ...seat, readsFiles: false } : seat,
            workspace,
          ),
          commit: shortCommit(round.commit),
          isFinal: isFinal(round),
          lastReview: turn.state.verdicts.at(-1)?.text ?? turn.state.earlier?.findings.join('\n'),
        },
        world,
      ),
    check(answer, { shard }) {
      if (passOrBlock(answer) === null) return '`verdict` must be PASS or BLOCK';
      const speaker = membersOf(run.state)[0]?.id;
      const isFirstTry =
        run.state.turns.filter((one) => one.participant === speaker && one.shard === shard).length === 1;
      // A thin PASS is sent back once. If it stays thin, the review says so.
      const thinness = isFirstTry && passOrBlock(answer) === 'PASS' ? thinnessOf(answer) : null;
      return whisperProblem(turn, answer, { isLast: isFinal(round), isFirstTry }) ?? thinness;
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
  return reviews.some((review) => passOrBlock(review) === 'BLOCK')
    ? decided('fail', 'BLOCK', ['The reviewer blocks this commit.'])
    : decided('pass', 'PASS', ['The reviewer passes this commit.']);
}

export function reviewsOf(state: RunState): Review[] {
  return answeredTurns(state, STAGE).map(({ answer }) => answer as Review);
}

export function thinnessOf({ checks, recomputed }: Review): string | null {
  if (checks.length < FEWEST_CHECKS) return 'it has fewer than 3 `checks`';
  return recomputed ? null : 'it has no `recomputed` number';
}
