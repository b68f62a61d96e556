import { CouncilError } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { listRunsAfter } from '../../record/runs.ts';
import { findChangeSince } from '../../subject/changed-since.ts';
import type { RunState } from '../state.ts';
import { summaryOf } from './summary.ts';

/** What has happened since a stored review that its reader should know, in words. Empty for nothing. */
export async function whyOutdated(state: RunState, folders: Folders): Promise<string> {
  // A workflow's review is of a builder's tree, which the checkout never held.
  if (state.parent !== null) return '';
  const { kind, preset, subject, request } = summaryOf(state);
  const newer = listRunsAfter(folders, state.id)
    .filter((run) => run.kind === kind && run.preset === preset && run.subject === subject && run.parent === null)
    .filter((run) => state.subject.kind !== 'question' || run.request === request)
    .find(({ outcome }) => outcome === 'pass' || outcome === 'fail');
  const changed = await findChangeSince(state, folders).catch((error: unknown) => {
    // A run whose files cannot be compared can still be read.
    if (error instanceof CouncilError) return null;
    throw error;
  });
  return [newer && `A newer review exists: ${newer.id}.`, changed && `The code has moved on: ${changed} has changed.`]
    .filter(Boolean)
    .join(' ');
}
