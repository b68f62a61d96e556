import { CouncilError } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import { parseSeatRef } from '../config/values.ts';
import type { Session } from '../engine/session.ts';
import { readRun } from '../engine/store/store.ts';
import { printProgress } from '../report/progress.ts';
import { namedFiles } from '../subject/named-files.ts';
import { openChamber } from '../workflows/council/chamber.ts';
import { openVerifyContext, startVerification } from '../workflows/verify/verification.ts';
import { type Call, seeThrough } from './call.ts';
import type { ConveneInput, VerifyInput } from './inputs.ts';
import { viewReview } from './review-view.ts';
import { confine, selectSubject } from './subject.ts';

export async function convene(input: ConveneInput, call: Call): Promise<object> {
  const { request = '', preset = null, resume } = input;
  const { folders } = call.options;
  const selection = selectSubject(input, folders);
  // With no other subject, the chamber reads the files that the request names.
  if (!selection) for (const name of namedFiles(request, folders)) confine(name, folders);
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
  const { target, context } = await openVerifyContext(selectSubject(input, call.options.folders), call.options);
  try {
    call.signal.throwIfAborted();
    return await conclude(await startVerification(target, { author, task, stage, floorOnly }, context), call);
  } finally {
    await context.seatRegistry.close();
  }
}

export async function readStoredReview(folders: Folders, id: string, skip?: number): Promise<object> {
  if (!id.startsWith('job-')) return viewReview((await readRun(folders, id)).state, skip);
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
