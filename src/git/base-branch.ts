import { shortCommit } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Repository } from './repository.ts';
import { missingHistory, requireCommit } from './revisions.ts';
import { git, tryGit } from './run.ts';

export interface BaseBranch {
  name: string;
  /** Its local and remote tips: either may be the one that the work started from. */
  tips: string[];
}

interface Ref {
  name: string;
  commit: string;
  pointsTo: string;
  /** What a local branch tracks: the ref here, and the remote and the ref there. */
  upstream: { ref: string; remote: string; source: string };
}

/** A branch that may be the base, and the remote that says so. */
interface BaseCandidate {
  name: string;
  remote?: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];
const USUAL_REMOTES = ['upstream', 'origin'];

/** The branch that the work will be merged into. Null when `current` is that branch. */
export async function findBaseBranch(repository: Repository, current: string | null): Promise<BaseBranch | null> {
  const { env } = process;
  const requested = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  // A merged-results pipeline checks out a merge with the target's tip, which only the first of these names.
  const pinned = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  if (pinned) return { name: requested || shortCommit(pinned), tips: [await requireCommit(repository, pinned)] };

  const refs = await listRefs(repository);
  if (requested) return requestedBase(repository, refs, requested);

  const defaults = [...remoteDefaults(refs), ...USUAL_NAMES.map((name) => ({ name }))];
  const found = [
    ...(env.CI_DEFAULT_BRANCH ? [{ name: env.CI_DEFAULT_BRANCH }] : []),
    ...(await trackedBase(repository, refs, current, defaults)),
    ...defaults,
  ].find((candidate) => tipsOf(refs, candidate).length > 0);
  if (found) return found.name === current ? null : { name: found.name, tips: tipsOf(refs, found) };
  if (current && refs.every((ref) => ref.name === `refs/heads/${current}`)) return null;
  throw missingHistory(
    repository,
    'The branch that this work starts from is not known',
    'Name it with --base REF, or review only what is not committed with --uncommitted.',
  );
}

function requestedBase(repository: Repository, refs: Ref[], name: string): BaseBranch {
  // The remote's tip alone, where there is one: a fork's own branch may bear the same name.
  const [tip] = tipsOf(refs, { name });
  if (tip) return { name, tips: [tip] };
  throw missingHistory(
    repository,
    `The pull request's base, ${oneLine(name)}, has not been fetched`,
    'Fetch that branch before the review. In GitHub Actions set `fetch-depth: 0` on the checkout.',
  );
}

async function listRefs({ root }: Repository): Promise<Ref[]> {
  const format = '%(refname) %(objectname) %(symref) %(upstream) %(upstream:remoteref) %(upstream:remotename)';
  const lines = (await git(root, ['for-each-ref', `--format=${format}`, 'refs/heads', 'refs/remotes'])).split('\n');
  return lines.filter(Boolean).map((line) => {
    const [name = '', commit = '', pointsTo = '', ref = '', source = '', remote = ''] = line.split(' ');
    return { name, commit, pointsTo, upstream: { ref, remote, source } };
  });
}

/** The branch's upstream, unless that is its own pushed copy, which would hide all that has been pushed. */
async function trackedBase(
  { root }: Repository,
  refs: Ref[],
  current: string | null,
  defaults: BaseCandidate[],
): Promise<BaseCandidate[]> {
  const upstream = refs.find(({ name }) => name === `refs/heads/${current}`)?.upstream;
  if (!current || !upstream?.source.startsWith('refs/heads/')) return [];
  const name = upstream.source.slice('refs/heads/'.length);
  if (`/${name}`.endsWith(`/${current}`) || !refs.some((ref) => ref.name === upstream.ref)) return [];
  if (upstream.remote === '.') return [{ name }];
  const tracked = [{ name, remote: upstream.remote }];
  if (defaults.some((one) => one.name === name)) return tracked;
  // A copy under another name is known by the push that made it.
  const log = await tryGit(root, ['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', upstream.ref, '--']);
  return log?.endsWith('update by push') ? [] : tracked;
}

function remoteDefaults(refs: Ref[]): BaseCandidate[] {
  const heads = refs.flatMap(({ name, pointsTo }) => {
    const remote = /^refs\/remotes\/(.+)\/HEAD$/.exec(name)?.[1];
    return remote && pointsTo ? { remote, name: pointsTo.slice(`refs/remotes/${remote}/`.length) } : [];
  });
  return [...USUAL_REMOTES.flatMap((usual) => heads.filter(({ remote }) => remote === usual)), ...heads];
}

function tipsOf(refs: Ref[], { name, remote }: BaseCandidate): string[] {
  const remotes = [...new Set(refs.flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref.name)?.[1] ?? []))];
  const usual = USUAL_REMOTES.filter((one) => remotes.includes(one));
  // Beside the usual remotes another may be a fork or a deployment, whose branch holds this work already.
  const asked = new Set([...(remote ? [remote] : []), ...(usual.length > 0 || remote ? usual : remotes)]);
  const names = [...[...asked].map((one) => `refs/remotes/${one}/${name}`), `refs/heads/${name}`];
  return names.flatMap((wanted) => refs.find((ref) => ref.name === wanted)?.commit ?? []);
}
