import { CouncilError } from '../common/errors.ts';
import type { Place } from '../config/place.ts';
import { parseSeatRef } from '../config/values.ts';
import { openChamber } from '../council/chamber.ts';
import type { Session } from '../engine/session.ts';
import { readRun } from '../engine/store/store.ts';
import { printProgress } from '../report/progress.ts';
import { namedFiles } from '../subject/named-files.ts';
import { openVerifyVenue, startVerification } from '../verify/verification.ts';
import { type Call, seeThrough } from './call.ts';
import type { ConveneInput, VerifyInput } from './inputs.ts';
import { viewReview } from './review-view.ts';
import { confine, selectSubject } from './subject.ts';

export async function convene(input: ConveneInput, call: Call): Promise<object> {
  const { request = '', preset = null, resume } = input;
  const { place } = call.options;
  const selection = selectSubject(input, place);
  // With no other subject, the chamber reads the files that the request names.
  if (!selection) for (const name of namedFiles(request, place)) confine(name, place);
  const chamber = await openChamber({ ...call.options, selection });
  try {
    call.signal.throwIfAborted();
    if (resume === undefined) return await conclude(await chamber.convene(request, preset), call);
    const session = await chamber.open(resume);
    const { status, decision } = session.run.state;
    // A verdict that was reached stays as it is.
    if (status !== 'finished' || decision?.outcome === 'inconclusive') session.resume();
    return await conclude(session, call);
  } finally {
    await chamber.close();
  }
}

export async function verify(input: VerifyInput, call: Call): Promise<object> {
  const { task, stage, floor_only: floorOnly } = input;
  const author = input.author === undefined ? null : parseSeatRef(input.author);
  const { target, venue } = await openVerifyVenue(selectSubject(input, call.options.place), call.options);
  try {
    call.signal.throwIfAborted();
    return await conclude(await startVerification(target, { author, task, stage, floorOnly }, venue), call);
  } finally {
    await venue.bench.close();
  }
}

export async function readStoredReview(place: Place, id: string, skip?: number): Promise<object> {
  if (!id.startsWith('job-')) return viewReview((await readRun(place, id)).state, skip);
  throw new CouncilError(
    'There is no such job: a job ends with the server that started it.',
    "Collect by the run's id instead, or ask phase for its status, or pair for its list.",
  );
}

async function conclude(session: Session, call: Call): Promise<object> {
  const { run } = session;
  call.began(run.state.id);
  await seeThrough(session, call).finally(printProgress(run, { write: call.tell }));
  return viewReview(run.state);
}
