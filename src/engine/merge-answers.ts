import { closeCarried } from '../findings/carry.ts';
import type { Checker } from '../findings/evidence/checker.ts';
import type { Citation, Finding } from '../findings/finding.ts';
import { addClaims } from '../findings/merge.ts';
import { addReplies } from '../findings/responses.ts';
import { shardsWithoutQuorum } from './queries.ts';
import type { RunState } from './state.ts';

/** All that the open stage's answers cite. */
export function citationsOf({ turns, stages }: RunState): Citation[] {
  return turns.flatMap(({ answer, stageIndex }) =>
    answer && stageIndex === stages.length - 1 ? [...answer.findings, ...answer.responses] : [],
  );
}

/** The findings once the open stage's answers are checked and merged in. */
export function mergeStageAnswers(state: RunState, checker: Checker): Finding[] {
  const byChairman = state.stages.at(-1)?.name === 'synthesis';
  const seatOrder = state.participants.map(({ id }) => id);
  // In the order of the seats, not of their finishing, so that the same answers always give the same result.
  const spoken = state.turns
    .filter(({ stageIndex }) => stageIndex === state.stages.length - 1)
    .flatMap(({ participant: seat, round, shard, answer }) => (answer ? { seat, round, shard, answer } : []))
    .sort((a, b) => seatOrder.indexOf(a.seat) - seatOrder.indexOf(b.seat) || a.shard - b.shard);
  const rules = byChairman || state.rules.reviewerRules === true;
  const isReReview = state.lineage?.kind === 'incremental';

  let { findings } = state;
  for (const { seat, round, answer } of spoken) {
    // A blind opinion has seen no findings to respond to, except those carried over from the last review.
    const seen = (id: string): boolean => findings.some((finding) => finding.id === id && finding.history === 'open');
    const replies = answer.responses.filter(({ finding }) => round > 0 || seen(finding));
    findings = addReplies(findings, { seat, round, byChairman: rules, replies }, checker);
  }
  if (byChairman) return findings;
  findings = addClaims(
    findings,
    spoken.map(({ answer, ...turn }) => ({ ...turn, claims: answer.findings })),
    checker,
  );
  return isReReview && shardsWithoutQuorum(state).length === 0 ? closeCarried(findings) : findings;
}
