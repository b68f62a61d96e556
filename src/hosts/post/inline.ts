import { replacementOf } from '../../engine/replacement.ts';
import type { RunState } from '../../engine/state.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import type { Result } from '../../report/result/result.ts';
import type { Anchor, CodeHost, DiffFile, Pull, Thread, ThreadDraft } from '../host.ts';
import { placeInPatch } from './anchor.ts';
import { closedBody, inlineBody, type Reviewed, suggestionBlock } from './bodies.ts';
import { findingMarker } from './markers.ts';
import { type Ending, endingOf, type KnownThread, linesOf, matchThreads } from './threads.ts';

export interface InlinePlan {
  /** New threads on lines. */
  comments: (ThreadDraft & Pick<FindingResult, 'severity' | 'title'>)[];
  /** Earlier threads whose finding is over, or is back. */
  updates: ThreadUpdate[];
  /** The ids of the other findings. */
  already_posted: string[];
  summary_only: string[];
}

export interface ThreadUpdate {
  thread: Thread;
  change: Ending | 'reopened';
  body: string;
}

interface Posting {
  host: CodeHost;
  pull: Pull;
  state: RunState;
  result: Result;
  commits: Reviewed;
  /** The findings that the summary lists, and which of them are to get a thread. */
  offered: FindingResult[];
  isWanted: (finding: FindingResult) => boolean;
}

/** More at once runs into GitHub's limit on new content, and is more than anyone reads. */
const MOST_COMMENTS = 30;

/** A thread for each wanted finding that stands in the diff and has none yet, and the end of those that are over. */
export async function planInline(posting: Posting): Promise<InlinePlan> {
  const { pull, state, result, commits, offered, isWanted } = posting;
  const ids = (findings: FindingResult[]): string[] => findings.map(({ id }) => id);
  const files = commits.reviewed === commits.head ? await pull.files() : null;
  if (!files) return { comments: [], updates: [], already_posted: [], summary_only: ids(offered) };

  const known = matchThreads(await pull.ownThreads(), result, state.subject, files);
  const hasThread = ({ id }: FindingResult): boolean =>
    known.some(({ finding, marker }) => finding?.id === id || (finding?.duplicate_of === id && !marker.closed));
  const fresh = offered.filter((finding) => !hasThread(finding));
  const comments = fresh
    .filter(isWanted)
    .flatMap((finding) => draftFor(finding, files, posting) ?? [])
    .slice(0, MOST_COMMENTS);
  return {
    comments,
    updates: known.flatMap((one) => updateFor(one, posting) ?? []),
    already_posted: ids(offered.filter(hasThread)),
    summary_only: ids(fresh).filter((id) => !comments.some(({ finding }) => finding === id)),
  };
}

function draftFor(finding: FindingResult, files: DiffFile[], posting: Posting): InlinePlan['comments'][number] | null {
  const { id, severity, title, evidence } = finding;
  const file = files.find(({ path }) => path === finding.path);
  const placed = file && placeInPatch(evidence, file.patch);
  if (!file || !placed) return null;
  const body = bodyFor(finding, posting, placed.isWhole ? suggestionFor(id, placed.anchor, posting) : null);
  return { finding: id, severity, title, path: file.path, oldPath: file.oldPath, ...placed.anchor, body };
}

/** What a person has resolved or opened again stays so: council changes a thread only when its finding changes. */
function updateFor(known: KnownThread, posting: Posting): ThreadUpdate | null {
  const { host, result, commits, offered, isWanted } = posting;
  const { thread, marker, finding } = known;
  if (marker.closed) {
    const isBack = finding && isWanted(finding) && offered.some(({ id }) => id === finding.id);
    return isBack ? { thread, change: 'reopened', body: bodyFor(finding, posting, null) } : null;
  }
  const change = thread.resolved ? null : endingOf(known, result, commits.hasUncommitted);
  return change && { thread, change, body: host.disarm(closedBody(thread.body, change, commits.reviewed)) };
}

function bodyFor(finding: FindingResult, { host, state, result }: Posting, suggestion: string | null): string {
  const marker = findingMarker(finding, result, linesOf(state.subject, finding.path ?? ''));
  return host.disarm(inlineBody(marker, finding, result, suggestion));
}

function suggestionFor(id: string, anchor: Anchor, { host, state }: Posting): string | null {
  const finding = state.findings.find((one) => one.id === id);
  // Only these prompts ask that a fenced fix be an exact replacement.
  const code = finding && ['council', 'verify', 'rail'].includes(state.kind) ? replacementOf(finding, state) : null;
  return code === null || host.disarm(code) !== code ? null : suggestionBlock(code, host.suggestionFence(anchor));
}
