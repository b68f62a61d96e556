import pLimit from 'p-limit';
import { assetPath } from '../../../assets.ts';
import { CouncilError, EXIT } from '../../../common/errors.ts';
import { shuffle } from '../../../common/world.ts';
import type { SeatRef } from '../../../config/config.ts';
import type { RunContext } from '../../../engine/context.ts';
import { readAdr } from '../../../engine/triage/adr.ts';
import { appendAudit, readAudit } from '../../../record/audit/audit.ts';
import { describeFailure, type Failure, type FailureKind } from '../../../seats/failure.ts';
import type { Sample } from './corpus.ts';
import { gradeSample, indexToRetry, isTimeout, type SampleGrade, type Tally, tally } from './grade.ts';
import { openCorpus } from './manifest.ts';
import { neutralContext, reviewSample } from './trial.ts';

export interface PromotionOptions {
  seat: SeatRef;
  /** The path of the ADR that amends the corpus. */
  adr?: string;
  folder?: string;
  onProgress?: (done: number, due: number) => void;
}

export interface PromotionResult extends Tally {
  seat: string;
  model: string | null;
  asked_model: string | null;
  corpus: string;
  amended: string[];
  /** The change whose timeout was retried. */
  retried: string | null;
  reviews: SampleGrade[];
}

/** These say nothing of how well a seat reviews, and a low result would make it advisory, so they give none. */
const OUTAGES: ReadonlySet<FailureKind> = new Set([
  'not_installed',
  'logged_out',
  'quota',
  'rate_limit',
  'model_unknown',
  'crashed',
]);

/** Has the seat review the whole corpus, in random order, and audits the result. */
export async function promoteSeat(options: PromotionOptions, context: RunContext): Promise<PromotionResult> {
  const { seat, folder = assetPath('policies/corpus'), onProgress } = options;
  const { folders, project, seatRegistry, world } = context;
  const { label, model: usual } = seatRegistry.seat(seat.seat);
  // A chain that could not take the result is found before thirty reviews are paid for.
  const [adr] = await Promise.all([readAdr(folders, options.adr), readAudit(folders)]);
  const { samples, digest, amended } = await openCorpus(folder, adr, context);
  const neutral = neutralContext(context);
  let { model } = seat;

  const review = async (sample: Sample): Promise<SampleGrade> => {
    const state = await reviewSample(sample, seat, neutral);
    if (state.status !== 'finished')
      throw new CouncilError('Interrupted.', 'No result was recorded.', EXIT.interrupted);
    model = state.turns.at(-1)?.model ?? model;
    const grade = gradeSample(sample, state);
    if (grade.failure && OUTAGES.has(grade.failure.kind)) throw outage(label, grade.failure);
    return grade;
  };

  const order = shuffle(samples, world);
  const limit = pLimit(project.config.concurrency);
  let done = 0;
  const reviews = await limit
    .map(order, (sample) => review(sample).finally(() => onProgress?.(++done, order.length)))
    .finally(() => limit.clearQueue());
  const [late] = reviews.flatMap(({ failure }) => failure ?? []);
  if (late && reviews.every(({ failure }) => isTimeout(failure))) throw outage(label, late);
  const index = indexToRetry(reviews);
  const again = index === null ? undefined : order[index];
  if (index !== null && again) reviews[index] = await review(again);

  const { reasons, ...figures } = tally(reviews);
  const entry = {
    seat: seat.seat,
    model,
    asked_model: seat.model ?? usual,
    ...figures,
    corpus: digest,
    retried: again?.name ?? null,
  };
  await appendAudit(folders, { action: 'promotion', run: null, ...entry }, world);
  reviews.sort((a, b) => a.name.localeCompare(b.name) || Number(b.flawed) - Number(a.flawed));
  return { ...entry, reasons, amended, reviews };
}

function outage(seat: string, failure: Failure): CouncilError {
  return new CouncilError(
    `${seat} cannot review (${describeFailure(failure)}), so no result was recorded.`,
    '`council doctor` checks the seat. Run this again once it answers.',
    EXIT.inconclusive,
  );
}
