import type { Participant, Stage } from '../../engine/events.ts';
import { PROOF_STAGE } from '../../engine/proofs/requests.ts';
import { answeredTurns, chairmanOf, latestRound, shardOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { awaitsRuling, isOpen } from '../../findings/blocking.ts';
import { mayFold } from '../../findings/duplicates.ts';
import type { Finding } from '../../findings/finding.ts';
import { stands } from '../../findings/finding.ts';
import { hasContest, isContested } from './contested.ts';
import { openGaps } from './scores.ts';

export function nextStage(state: RunState): Stage | null {
  const last = state.stages.findLast(({ name }) => name !== PROOF_STAGE);
  if (!last) return { name: 'opinion', round: 0 };
  // A proof that the user asked for afterwards reopens no debate.
  if (state.decision && state.stages.at(-1) !== last) return null;
  if (last.name === 'synthesis') return chairmansRound(state, last.round);
  if (last.name === 'rebuttal') return synthesisOf(state, last.question);
  if (answeredTurns(state, 'opinion').length === 0) return null;
  if (needsCrossReview(state)) return { name: 'rebuttal', round: latestRound(state) + 1 };
  // Only on code is the gate the whole answer.
  const isCode = state.subject.kind !== 'question' && state.rules.preset?.code;
  return state.rules.ci && isCode && !hasContest(state) ? null : synthesisOf(state);
}

export function extraRound(state: RunState, question: Stage['question']): Stage {
  return { name: 'rebuttal', round: latestRound(state) + 1, question };
}

/** Of the shards that a member read, a rebuttal takes those with something to debate; else the first, for the scores or a question. */
export function shardsOf(state: RunState, stage: Stage, { id }: Participant): number[] {
  if (stage.name === 'synthesis') return [0];
  if (stage.name === 'opinion') return [...state.shards.keys()];
  const read = answeredTurns(state, 'opinion').flatMap(({ participant, shard }) => (participant === id ? shard : []));
  const withFindings = new Set(findingsAtIssue(state, stage).map((finding) => shardOf(state, finding)));
  const debated = read.filter((shard) => withFindings.has(shard));
  return debated.length > 0 ? debated : read.toSorted((a, b) => a - b).slice(0, 1);
}

/** The seats' findings that a round is about. A floor check's finding is beyond debate. */
export function findingsAtIssue(state: RunState, { question }: Stage): Finding[] {
  const open = state.findings.filter(({ floor, status }) => !floor && status !== 'fixed' && status !== 'waived');
  if (!question) return open.filter((finding) => isContested(finding, state));
  if (question.finding) return state.findings.filter(({ id }) => id === question.finding);
  if (question.by === 'user') return open;
  const named: string[] = question.text.match(/\bF\d+\b/g) ?? [];
  return open.filter(({ id, status }) => status === 'disputed' || named.includes(id));
}

/** The last review's findings on which a shard's opinions must rule. */
export function stillOpen(state: RunState, shard: number): Finding[] {
  return state.findings
    .filter((finding) => finding.history !== null && !finding.floor && shardOf(state, finding) === shard)
    .filter((finding) => stands(finding) || finding.status === 'unverified' || awaitsRuling(finding));
}

/** Whether the seats are asked which findings are one defect. */
export function mayHaveDuplicates({ findings }: RunState): boolean {
  return findings.filter((finding) => mayFold(finding) && isOpen(finding)).length > 1;
}

export function mayAskAgain({ stages, rules }: RunState): boolean {
  const rounds = new Set(stages.filter(({ question }) => question?.by === 'chairman').map(({ round }) => round));
  return rounds.size < rules.extraRounds;
}

function needsCrossReview(state: RunState): boolean {
  const spoke = new Set(answeredTurns(state, 'opinion').map(({ participant }) => participant));
  // A lone member has nobody to differ with, but may have citations or proofs to correct.
  return spoke.size > 1 ? hasContest(state) : state.findings.some((finding) => isContested(finding, state));
}

function synthesisOf(state: RunState, question?: Stage['question']): Stage | null {
  if (!chairmanOf(state)) return null;
  const round = Math.max(1, latestRound(state));
  const isTaken = answeredTurns(state, 'synthesis').some((turn) => turn.round === round);
  return { name: 'synthesis', round: isTaken ? round + 1 : round, question };
}

function chairmansRound(state: RunState, round: number): Stage | null {
  const text = answeredTurns(state, 'synthesis').findLast((turn) => turn.round === round)?.answer?.question;
  const isUnsettled = state.findings.some(({ status }) => status === 'disputed') || openGaps(state).length > 0;
  return text && isUnsettled && mayAskAgain(state) ? extraRound(state, { text, by: 'chairman', finding: null }) : null;
}
