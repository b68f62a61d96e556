import type { Decision, Outcome, ScoreCard } from '../../engine/decision.ts';
import type { RunState } from '../../engine/state.ts';
import { unreviewed } from '../../engine/unreviewed.ts';
import { doubtfulLimits, exceededLimits } from './limits.ts';
import { scoreRun } from './scores.ts';

/** The gate: the first rule that matches decides. It holds at any moment of a run. */
export function decideCouncil(state: RunState): Decision {
  const { findings, rules } = state;
  const card = scoreRun(state);
  const decide = (outcome: Outcome, reasons: string[]): Decision => ({ outcome, reasons, card, facts: {} });

  const exceeded = exceededLimits(findings, rules.gate);
  const missing = unreviewed(state);
  if (exceeded.length > 0) return decide('fail', [...exceeded, ...missing]);

  const doubts = [...missing, ...doubtfulLimits(findings, rules.gate)];
  if (doubts.length > 0) return decide('inconclusive', doubts);

  if (card.total !== null && card.total < rules.gate.min_score) {
    return decide('fail', [`The score ${card.total} is below the ${rules.gate.min_score} needed${whereToGain(card)}`]);
  }
  return decide('pass', [whyItPasses(state, card)]);
}

/** The dimension that loses the total most. */
function whereToGain({ dimensions }: ScoreCard): string {
  const loss = ({ score, weight }: ScoreCard['dimensions'][number]): number => (100 - (score ?? 100)) * weight;
  const [weakest] = dimensions.toSorted((a, b) => loss(b) - loss(a));
  return weakest ? `: improve ${weakest.id.replaceAll('_', ' ')} first, which costs the most` : '';
}

function whyItPasses({ shards, subject, rules }: RunState, { total }: ScoreCard): string {
  if (shards.length === 0 && subject.files.every(({ hunks }) => hunks.length === 0)) {
    return 'No seat read this change: it has no text to review, and passes on its floor checks';
  }
  const score =
    total === null ? 'no dimension is left to score' : `the score ${total} reaches the ${rules.gate.min_score} needed`;
  return `No finding blocks, and ${score}`;
}
