import { reopenReview } from '../src/engine/review/runner.ts';
import { listRuns } from '../src/record/runs.ts';
import { renderMarkdown } from '../src/report/markdown/render.ts';
import { resultOf } from '../src/report/result/result.ts';
import type { Councils } from '../src/workflows/council/councils.ts';
import { COUNCIL } from '../src/workflows/council/kind.ts';
import { addDependencies } from './blind-copy.ts';
import { type Review, saveReport, spendingOf, type Trial } from './results.ts';
import { PRESET } from './setup.ts';

/** Reviews the copy as `council --mode ci` would, or goes on with the review that an earlier trial began. */
export async function reviewAsCouncil(trial: Trial, councils: Councils): Promise<Review> {
  const { context } = councils;
  const { folders, lifetime } = context;
  await addDependencies(trial.repository, folders.cwd, lifetime.signal);
  const [begun] = listRuns(folders, ({ kind }) => kind === COUNCIL.name, 1);
  const session = begun
    ? (await reopenReview(COUNCIL, begun.id, context)).resume()
    : await councils.convene('', PRESET);
  await session.settled();
  await session.close();
  const result = resultOf(session.run.state);
  saveReport(trial, renderMarkdown(result));
  // A lost seat says nothing about the change, and can be asked again. Any other inconclusive review blocks, as in CI.
  const failures = result.seats.flatMap(({ name, failure }) => (failure ? [`${name}: ${failure.cause}`] : []));
  const inconclusive = result.outcome === 'inconclusive';
  if (result.status !== 'finished' || (inconclusive && failures.length > 0))
    throw new Error(['The council reached no verdict.', result.reasons[0], ...failures].join(' '));
  return {
    stopped: result.outcome !== 'pass',
    inconclusive,
    findings: result.findings
      .filter(({ counts }) => counts)
      .map(({ id, severity, title, detail, path, proof }) => ({
        id,
        severity,
        title,
        detail,
        path,
        proof: proof?.state ?? null,
      })),
    spent: spendingOf(session.run.state.turns),
  };
}
