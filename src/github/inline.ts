import { count } from '../common/text.ts';
import { replacementOf } from '../engine/replacement.ts';
import type { RunState } from '../engine/state.ts';
import { type Anchor, placeInPatch } from './anchor.ts';
import { inlineBody } from './bodies.ts';
import { statusOf } from './errors.ts';
import { withoutPosted } from './markers.ts';
import type { Posting } from './summary.ts';

/** The ids of the findings that count, by what became of them. */
export interface InlinePosted {
  posted: string[];
  already_posted: string[];
  summary_only: string[];
}

interface CommentDraft {
  id: string;
  comment: Anchor & { path: string; body: string };
}

/** More at once runs into GitHub's limit on new content, and is more than anyone reads. */
const MOST_COMMENTS = 30;

/** Comments on each finding that stands in the diff and has no comment yet. The summary has all of them. */
export async function postInline(posting: Posting, state: RunState): Promise<InlinePosted> {
  const { github, pull, login, result } = posting;
  const counting = result.findings.filter(({ counts }) => counts);
  const ids = counting.map(({ id }) => id);
  if (ids.length === 0 || pull.reviewed !== pull.head) return { posted: [], already_posted: [], summary_only: ids };

  const pages = { ...pull.address, per_page: 100 };
  const files = await github.paginate(github.pulls.listFiles, pages);
  const patches = new Map(files.map(({ filename, patch }) => [filename, patch ?? '']));
  const earlier = (await github.paginate(github.pulls.listReviewComments, pages))
    .filter(({ user }) => user?.login === login)
    .map(({ path, body }) => ({ path: patches.has(path) ? path : null, body }));
  const fresh = withoutPosted(counting, earlier);

  const drafts = fresh.flatMap((finding): CommentDraft[] => {
    const { id, path, evidence } = finding;
    const placed = path && placeInPatch(evidence, patches.get(path) ?? '');
    if (!path || !placed) return [];
    const body = inlineBody(finding, result, placed.isWhole ? suggestionFor(id, state) : null);
    return [{ id, comment: { path, body, ...placed.anchor } }];
  });
  const posted = drafts.length > 0 ? await sendReview(posting, drafts.slice(0, MOST_COMMENTS)) : [];
  const freshIds = fresh.map(({ id }) => id);
  return {
    posted,
    already_posted: ids.filter((id) => !freshIds.includes(id)),
    summary_only: freshIds.filter((id) => !posted.includes(id)),
  };
}

function suggestionFor(id: string, state: RunState): string | null {
  const finding = state.findings.find((one) => one.id === id);
  // Only these prompts ask that a fenced fix be an exact replacement.
  return finding && ['council', 'verify', 'rail'].includes(state.kind) ? replacementOf(finding, state) : null;
}

/** One review, so one notification. A single line that GitHub will not take fails it whole; then each goes alone. */
async function sendReview({ github, pull }: Posting, drafts: CommentDraft[]): Promise<string[]> {
  const target = { ...pull.address, commit_id: pull.reviewed };
  const body = `council has ${count(drafts.length, 'new finding')}. Its summary comment has the whole review.`;
  const comments = drafts.map(({ comment }) => comment);
  if (await isAccepted(github.pulls.createReview({ ...target, event: 'COMMENT', body, comments })))
    return drafts.map(({ id }) => id);
  const posted = [];
  for (const { id, comment } of drafts)
    if (await isAccepted(github.pulls.createReviewComment({ ...target, ...comment }))) posted.push(id);
  return posted;
}

async function isAccepted(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (statusOf(error) === 422) return false;
    throw error;
  }
}
