import * as z from 'zod';
import { shuffle } from '../src/common/world.ts';
import type { RunStart } from '../src/engine/events.ts';
import type { Lifetime } from '../src/process/lifetime.ts';
import { scratchFolder } from '../src/process/scratch.ts';
import { askSeat, changeView } from './ask.ts';
import { withCopy } from './open-copy.ts';
import { type Judgement, REVIEWERS, type Reviewer, spendingOf, type Trial } from './results.ts';
import { PRESET } from './setup.ts';

/** Asks which findings name the defect that `fix` mends. They go in one shuffled list, with no reviewer, severity or proof. */
export async function judgeFindings(trial: Trial, change: RunStart, fix: string, outer: Lifetime): Promise<Judgement> {
  const all = REVIEWERS.flatMap((by) => (trial[by]?.findings ?? []).map((finding) => ({ ...finding, by })));
  if (all.length === 0) return { defect: '', council: [], alone: [], spent: spendingOf([]) };
  // The fix is read through a copy too, so that its secrets are masked like the change's.
  return withCopy(trial, fix, { folder: scratchFolder('copy'), outer }, async (councils) => {
    const { context } = councils;
    const mixed = shuffle(all, context.world);
    const view = {
      change: changeView(change),
      fix: changeView((await councils.plan('', PRESET)).start),
      findings: mixed.map(({ title, path, detail }, index) => ({ number: index + 1, title, path, detail })),
    };
    const form = z.object({ summary: z.string(), matches: z.array(z.int().min(1).max(mixed.length)) });
    const question = { stage: 'judge', view, form, folder: scratchFolder('empty'), access: 'none' } as const;
    const { answer, spent } = await askSeat(trial.setup.judge, question, context);
    const namedBy = (reviewer: Reviewer): string[] =>
      mixed.filter(({ by }, index) => by === reviewer && answer.matches.includes(index + 1)).map(({ id }) => id);
    return { defect: answer.summary, council: namedBy('council'), alone: namedBy('alone'), spent };
  });
}
