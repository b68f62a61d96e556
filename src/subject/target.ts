import { CouncilError } from '../common/errors.ts';
import { shortCommit } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { findBaseBranch } from '../git/base-branch.ts';
import type { Incoming } from '../git/incoming.ts';
import { findIncoming } from '../git/incoming.ts';
import { fetchPullRequest } from '../git/pull-request.ts';
import { explainNoRepository, type Repository } from '../git/repository.ts';
import { currentPosition, endsOf, firstParent, mergeBase, requireCommit } from '../git/revisions.ts';
import { readLinkedIssues } from './linked-issues.ts';
import { resolvePaths } from './narrowing.ts';
import type { Selection, Subject } from './subject.ts';

/** The two ends of a change. Its new side is the checkout, the index, or `head` itself. */
export interface Range {
  source: 'checkout' | 'index' | 'commit';
  base: string | null;
  head: string | null;
  branch: string | null;
  description: string;
  background?: Subject['background'];
  notes?: string[];
  /** What to review in place of the tree of `head`. */
  tree?: string;
  /** The base is a frozen checkout, so an untracked file need not be new. */
  hasFrozenBase?: boolean;
  /** The user's own line of commits, whose earlier versions are pushed too. */
  isBranch?: boolean;
  /** What these commits bring into `head` is no part of the change. */
  incoming?: Incoming;
}

/** A selection with its names resolved to commits. */
export interface ResolvedSelection {
  selection: Selection;
  /** The commit that a gate's rules come from. */
  rulesRevision: string | null;
  /** For a patch, documents or a question: the checkout around them. Null outside a repository. */
  range: Range | null;
  /** What narrows it, from the top of the repository. */
  paths?: string[];
}

export async function resolveTarget(selection: Selection, folders: Folders): Promise<ResolvedSelection> {
  if (!folders.repository && isChange(selection)) throw await explainNoRepository(folders.cwd);
  const paths = selection.only && resolvePaths(selection.only, folders);
  const range = folders.repository && (await resolveRange(selection, folders.repository));
  const own =
    selection.byHand && folders.repository && range ? await withoutIncoming(range, folders.repository) : range;
  return { selection, rulesRevision: range?.base ?? null, range: own, paths };
}

/**
 * The same for a gate. A patch or a document has no base of its own, and the checkout around it may be the very
 * change, so its rules come from where the branch began. Where that is not known, there are none.
 */
export async function resolveGateTarget(selection: Selection, folders: Folders): Promise<ResolvedSelection> {
  const target = await resolveTarget(selection, folders);
  if (isChange(selection) || !folders.repository) return target;
  const branch = await resolveRange({ kind: 'branch' }, folders.repository).catch(() => null);
  return { ...target, rulesRevision: branch?.base ?? null };
}

/** Whether git gives the subject. */
export function isChange({ kind }: Selection): boolean {
  return ['branch', 'uncommitted', 'staged', 'base', 'commit', 'pr'].includes(kind);
}

async function resolveRange(selection: Selection, repository: Repository): Promise<Range> {
  if (selection.kind === 'pr') return pullRequestRange(repository, selection.number);
  if (selection.kind === 'commit') {
    const ends = endsOf(selection.ref);
    if (ends) return commitRange(repository, ends);
    const head = await requireCommit(repository, selection.ref);
    const base = await firstParent(repository, head);
    return { source: 'commit', base, head, branch: null, description: `commit ${shortCommit(head)}` };
  }

  const { head, branch } = await currentPosition(repository);
  if (selection.kind === 'branch' && selection.name && selection.name !== branch)
    return otherBranchRange(repository, selection.name);
  const uncommitted: Range = { source: 'checkout', base: head, head, branch, description: 'uncommitted changes' };
  if (selection.kind === 'staged') return { ...uncommitted, source: 'index', description: 'staged changes' };

  let parent = null;
  if (selection.kind === 'base')
    parent = { name: selection.ref, tips: [await requireCommit(repository, selection.ref)] };
  if (selection.kind === 'branch' && head) parent = await findBaseBranch(repository, branch);
  if (!parent) return uncommitted;
  const base = await mergeBase(repository, head ?? 'HEAD', parent.tips, parent.name);
  const description = `${branch ?? shortCommit(head ?? 'HEAD')} → ${parent.name}`;
  return { ...uncommitted, base, description, isBranch: true };
}

async function withoutIncoming(range: Range, repository: Repository): Promise<Range> {
  const incoming = range.head && range.head === range.base ? await findIncoming(repository, range.branch) : null;
  if (!incoming) return range;
  const note = `Only what was changed by hand is reviewed, and not what the ${incoming.operation} brings in. Removed conflict markers show both sides.`;
  return { ...range, incoming, description: `changes by hand in a ${incoming.operation}`, notes: [note] };
}

async function otherBranchRange(repository: Repository, branch: string): Promise<Range> {
  const head = await requireCommit(repository, branch);
  const parent = await findBaseBranch(repository, branch);
  if (!parent) {
    throw new CouncilError(
      `${oneLine(branch)} is the default branch, so it has no base.`,
      'Name its commits with --commit A..B.',
    );
  }
  const base = await mergeBase(repository, head, parent.tips, parent.name);
  return { source: 'commit', base, head, branch, description: `${branch} → ${parent.name}`, isBranch: true };
}

/** The commits that `to` has and `from` lacks. What `from` has gained meanwhile is never shown as undone. */
async function commitRange(repository: Repository, [from, to]: [string, string]): Promise<Range> {
  const tip = await requireCommit(repository, from);
  const head = await requireCommit(repository, to);
  const base = await mergeBase(repository, head, [tip], from);
  if (base === head && tip !== head) {
    const [older, newer] = [oneLine(to), oneLine(from)];
    throw new CouncilError(
      `${older} has no commit that ${newer} lacks.`,
      `The older end goes first: ${older}..${newer}.`,
    );
  }
  // `main..HEAD` is other work on each branch.
  const branch = /^(HEAD|@)([~^]|$)/.test(to) ? (await currentPosition(repository)).branch : null;
  return { source: 'commit', base, head, branch, description: `commits ${from}..${to}`, isBranch: true };
}

async function pullRequestRange(repository: Repository, number: number): Promise<Range> {
  const request = await fetchPullRequest(repository, number);
  const { issues, notes } = await readLinkedIssues(repository.root, request);
  return {
    source: 'commit',
    base: request.mergeBase,
    head: request.headRefOid,
    branch: request.headRefName,
    isBranch: true,
    description: `pull request #${number}: ${request.headRefName} → ${request.baseRefName}`,
    background: [{ title: `Pull request #${number}`, text: `${request.title}\n\n${request.body}`.trim() }, ...issues],
    notes,
  };
}
