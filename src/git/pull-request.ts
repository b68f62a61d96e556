import { execa, type Result } from 'execa';
import * as z from 'zod';
import { CouncilError, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Repository } from './repository.ts';
import { findCommit, mergeBase, requireCommit } from './revisions.ts';
import { git, neutralEnvironment, QUIET_FETCH } from './run.ts';

const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const viewSchema = z.object({
  title: z.string(),
  body: z.string(),
  url: z.string(),
  baseRefName: z.string(),
  headRefName: z.string(),
  headRefOid: commitId,
  baseRefOid: commitId.optional(),
  closingIssuesReferences: z
    .array(z.object({ url: z.string() }))
    .optional()
    .catch(undefined),
});
/** The fields that an older gh lacks, the newest first. */
const NEWER_FIELDS = ['closingIssuesReferences', 'baseRefOid'];
const issueSchema = z.object({ title: z.string(), body: z.string() });

export type PullRequest = z.infer<typeof viewSchema> & { mergeBase: string };

const TIMEOUT_MS = 60_000;
// A review can do without an issue.
const ISSUE_TIMEOUT_MS = 15_000;

/** Asks gh about a pull request and fetches its commits. No ref of the user's moves. */
export async function fetchPullRequest(repository: Repository, number: number): Promise<PullRequest> {
  const { root } = repository;
  const view = await viewPullRequest(root, number, Object.keys(viewSchema.shape));
  const remote = await remoteFor(root, view.url);
  const tip = view.baseRefOid ?? (await remoteTip(root, remote, view.baseRefName));
  const wanted = [];
  if (!(await findCommit(repository, view.headRefOid))) wanted.push(`refs/pull/${number}/head`);
  if (!(await findCommit(repository, tip))) wanted.push(tip);
  if (wanted.length > 0) await git(root, [...QUIET_FETCH, '--', remote, ...wanted]);
  const head = await requireCommit(repository, view.headRefOid);
  return { ...view, mergeBase: await mergeBase(repository, head, [tip], view.baseRefName) };
}

/** Asks gh for an issue of `project`, which is HOST/OWNER/NAME. */
export async function viewIssue(cwd: string, project: string, number: number): Promise<z.infer<typeof issueSchema>> {
  const args = ['issue', 'view', String(number), '--json', 'title,body', `--repo=${project}`];
  return issueSchema.parse(answerOf(await gh(cwd, args, ISSUE_TIMEOUT_MS)));
}

async function viewPullRequest(cwd: string, number: number, fields: string[]): Promise<z.infer<typeof viewSchema>> {
  const result = await gh(cwd, ['pr', 'view', String(number), '--json', fields.join(',')], TIMEOUT_MS);
  if (result.code === 'ENOENT') {
    throw new CouncilError(
      '--pr needs the GitHub CLI, and gh is not installed.',
      'Install it from https://cli.github.com, or check the branch out and use --base.',
    );
  }
  const newest = NEWER_FIELDS.find((field) => fields.includes(field));
  if (result.stderr.includes('Unknown JSON field') && newest) {
    return viewPullRequest(
      cwd,
      number,
      fields.filter((field) => field !== newest),
    );
  }
  try {
    return viewSchema.parse(answerOf(result));
  } catch (error) {
    throw new CouncilError(
      `gh could not read pull request #${number}: ${oneLine(messageOf(error), 400)}`,
      'Check the number, and that `gh auth status` shows a login.',
    );
  }
}

type GhResult = Result<{ reject: false }>;

function gh(cwd: string, args: string[], timeout: number): Promise<GhResult> {
  return execa('gh', args, {
    cwd,
    env: { ...neutralEnvironment(), GH_PROMPT_DISABLED: '1', GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined },
    extendEnv: false,
    stdin: 'ignore',
    timeout,
    reject: false,
  });
}

function answerOf({ failed, stdout, stderr, shortMessage }: GhResult): unknown {
  if (failed) throw new Error(stderr || shortMessage);
  return JSON.parse(stdout);
}

/** The `owner/name` in a remote's address, in lower case. */
export function projectAt(address: string): string | undefined {
  return /([^/:]+\/[^/]+?)(\.git)?\/?$/.exec(address)?.[1]?.toLowerCase();
}

// In a fork's clone the pull request lives in another remote than origin.
async function remoteFor(root: string, url: string): Promise<string> {
  const project = /([^/]+\/[^/]+)\/pull\/\d+/.exec(url)?.[1]?.toLowerCase();
  const remotes = (await git(root, ['remote', '-v'])).split('\n').map((line) => line.split(/\s/));
  const match = remotes.find(([, address = '']) => projectAt(address) === project);
  return match?.[0] || 'origin';
}

async function remoteTip(root: string, remote: string, branch: string): Promise<string> {
  const [tip] = (await git(root, ['ls-remote', '--', remote, `refs/heads/${branch}`])).split('\t');
  if (tip) return tip;
  throw new CouncilError(`${remote} has no branch ${oneLine(branch)}.`, 'Check the branch out and use --base.');
}
