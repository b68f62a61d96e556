import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitWork } from '../../builders/commit.ts';
import { LABEL } from '../../builders/masks/record.ts';
import { shortCommit } from '../../common/hash.ts';
import { oneLine, plain } from '../../common/text.ts';
import { spellSeatRef } from '../../config/config.ts';
import type { Participant } from '../../engine/events.ts';
import { findingText } from '../../engine/prompts/finding-text.ts';
import type { RunState } from '../../engine/state.ts';
import { awaitsRuling } from '../../findings/blocking.ts';
import { counts } from '../../findings/finding.ts';
import { MASK } from '../../subject/secrets/scan.ts';
import type { Verdict } from './events.ts';
import { type Review, reviewsOf, thinnessOf } from './kind.ts';
import type { PairTurn } from './turn.ts';

/** A review as the implementer and the review file get it. */
export function reviewText(state: RunState): string {
  const findings = state.findings.map((finding) =>
    [
      findingText(finding, 'quote'),
      finding.fix && `Fix: ${finding.fix}`,
      !counts(finding) && !awaitsRuling(finding) && `It does not count: ${finding.status.replace('_', '-')}.`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return [...reviewsOf(state).map(answerText), ...findings].join('\n\n');
}

/** Council writes the file from the checked answers, so that the reviewer needs no write access. */
export async function commitReviewFile(
  { context, state }: PairTurn,
  reviewer: Participant,
  latest: Verdict,
): Promise<void> {
  const { worktree } = state.seats.review;
  const sections = [...state.verdicts, latest]
    .toReversed()
    .flatMap(({ verdict, commit, round, final, text }) => [
      `## Round ${round}${final ? ', final' : ''}: ${verdict} on ${commit}`,
      verbatim(text),
    ]);
  const opening = `Implemented by ${spellSeatRef(state.seats.impl.participant)} and reviewed by ${spellSeatRef(reviewer)}. The task:`;
  const file = join(worktree.folder, state.reviewFile);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${[`# Review of pair ${state.id}`, opening, verbatim(state.task), ...sections].join('\n\n')}\n`);
  await commitWork(worktree, `Review ${shortCommit(latest.commit)}: ${latest.verdict}`, { ...context, run: state.id });
}

function answerText(review: Review): string {
  const { summary, checks, recomputed: number } = review;
  const thinness = thinnessOf(review);
  const lines = [
    ...checks.map(({ check, evidence, result }, index) => `${index + 1}. [${result}] ${check} (${evidence})`),
    number && `Recomputed ${number.what}: ${number.value} (${number.how}). It ${number.agrees ? 'agrees' : 'differs'}.`,
    thinness && `This review is thin: ${thinness}.`,
  ];
  return [summary, ...lines.flatMap((line) => (line ? oneLine(line) : []))].join('\n');
}

/** An indented block, in which Markdown reads nothing as a link, an image or HTML. A quoted label must not get its value back. */
function verbatim(text: string): string {
  return plain(text)
    .replace(LABEL, MASK)
    .replace(/^(?=.)/gm, '    ');
}
