import { shortCommit } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Repository } from './repository.ts';
import { missingHistory, requireCommit } from './revisions.ts';
import { git } from './run.ts';

export interface BaseBranch {
  name: string;
  /** Its local and remote tips: either may be the one that the work started from. */
  tips: string[];
}

interface Ref {
  name: string;
  commit: string;
  pointsTo: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];
const REMOTES = ['upstream', 'origin'];

/** The branch that the work will be merged into. Null when `current` is that branch. */
export async function findBaseBranch(repository: Repository, current: string | null): Promise<BaseBranch | null> {
  const { env } = process;
  const requested = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  // A merged-results pipeline checks out a merge with the target's tip, which only the first of these names.
  const pinned = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  if (pinned) return { name: requested || shortCommit(pinned), tips: [await requireCommit(repository, pinned)] };

  const refs = await listRefs(repository);
  if (requested) return requestedBase(repository, refs, requested);

  const name = [env.CI_DEFAULT_BRANCH, ...remoteDefaults(refs), ...USUAL_NAMES].find(
    (candidate) => candidate && tipsOf(refs, candidate).length > 0,
  );
  if (name) return name === current ? null : { name, tips: tipsOf(refs, name) };
  if (current && refs.every((ref) => ref.name === `refs/heads/${current}`)) return null;
  throw missingHistory(
    repository,
    'The branch that this work starts from is not known',
    'Name it with --base REF, or review only what is not committed with --uncommitted.',
  );
}

function requestedBase(repository: Repository, refs: Ref[], name: string): BaseBranch {
  // The remote's tip alone, where there is one: a fork's own branch may bear the same name.
  const [tip] = tipsOf(refs, name);
  if (tip) return { name, tips: [tip] };
  throw missingHistory(
    repository,
    `The pull request's base, ${oneLine(name)}, has not been fetched`,
    'Fetch that branch before the review. In GitHub Actions set `fetch-depth: 0` on the checkout.',
  );
}

async function listRefs({ root }: Repository): Promise<Ref[]> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const lines = (await git(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])).split('\n');
  return lines.filter(Boolean).map((line) => {
    const [name = '', commit = '', pointsTo = ''] = line.split(' ');
    return { name, commit, pointsTo };
  });
}

function remoteDefaults(refs: Ref[]): string[] {
  return REMOTES.flatMap((remote) =>
    refs
      .filter((ref) => ref.name === `refs/remotes/${remote}/HEAD`)
      .map((ref) => ref.pointsTo.slice(`refs/remotes/${remote}/`.length)),
  );
}

function tipsOf(refs: Ref[], branch: string): string[] {
  const names = [...REMOTES.map((remote) => `refs/remotes/${remote}/${branch}`), `refs/heads/${branch}`];
  return names.flatMap((name) => refs.find((ref) => ref.name === name)?.commit ?? []);
}
