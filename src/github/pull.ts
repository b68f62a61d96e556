import { readFileSync } from 'node:fs';
import type { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { CouncilError, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { findCommit } from '../git/revisions.ts';
import { tryGit } from '../git/run.ts';
import type { Subject } from '../subject/subject.ts';
import { serverHost } from './environment.ts';
import { statusOf } from './errors.ts';

interface Repo {
  owner: string;
  repo: string;
}

export interface Pull {
  address: Repo & { pull_number: number };
  /** Its latest commit. */
  head: string;
  /** The commit that the run reviewed. */
  reviewed: string;
  /** The run took in work that the commit lacks. */
  hasUncommitted: boolean;
}

export interface PullFlags {
  repo?: string;
  pr?: number;
}

const numbered = z.object({ number: z.number() });
// An issue is a pull request when it has that key, as in the event for a comment on one.
const eventSchema = z.object({
  pull_request: numbered.optional(),
  issue: numbered.extend({ pull_request: z.unknown().optional() }).optional(),
});

/** The pull request that the flags, the run or the workflow's event name, else the open one with the reviewed commit. */
export async function findPull(github: Octokit, subject: Subject, folders: Folders, flags: PullFlags): Promise<Pull> {
  const repo = parseRepo(flags.repo ?? (process.env.GITHUB_REPOSITORY || (await repoOfRemote(folders))));
  const { snapshot, description } = subject;
  const commit = snapshot?.head ?? null;
  const named = Number(/^pull request #(\d+):/.exec(description)?.[1]) || undefined;
  const number = flags.pr ?? named ?? pullOfEvent() ?? (await pullOfCommit(github, repo, commit));
  const address = { ...repo, pull_number: number };
  const head = (await github.pulls.get(address)).data.head.sha;
  // By default a workflow checks out a test merge, whose second parent is the pull request's head.
  const merged = commit && folders.repository && (await findCommit(folders.repository, `${commit}^2`));
  const tree = commit && (await tryGit(folders.cwd, ['rev-parse', '-q', '--verify', `${commit}^{tree}`]));
  const reviewed = commit === null || merged === head ? head : commit;
  return { address, head, reviewed, hasUncommitted: tree !== null && tree !== snapshot?.tree };
}

function parseRepo(name: string): Repo {
  const [, owner, repo] = /^([\w-]+)\/([\w.-]+)$/.exec(name) ?? [];
  if (owner && repo) return { owner, repo };
  throw new CouncilError(`"${oneLine(name, 100)}" names no repository.`, 'Use --repo OWNER/NAME.');
}

// In a fork's clone the pull request lives upstream.
async function repoOfRemote({ cwd }: Folders): Promise<string> {
  for (const remote of ['upstream', 'origin']) {
    const url = (await tryGit(cwd, ['remote', 'get-url', remote])) ?? '';
    const [, host, name] = /([^/@:]+)(?::\d+\/|[:/])([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(url) ?? [];
    if (name && host?.toLowerCase() === serverHost()) return name;
  }
  throw new CouncilError(`Neither upstream nor origin is a remote on ${serverHost()}.`, 'Use --repo OWNER/NAME.');
}

function pullOfEvent(): number | undefined {
  const file = process.env.GITHUB_EVENT_PATH;
  if (!file) return undefined;
  try {
    const { pull_request, issue } = eventSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    return pull_request?.number ?? (issue?.pull_request ? issue.number : undefined);
  } catch (error) {
    throw new CouncilError(`Cannot read GITHUB_EVENT_PATH: ${oneLine(messageOf(error), 200)}`, 'Use --pr NUMBER.');
  }
}

async function pullOfCommit(github: Octokit, repo: Repo, commit: string | null): Promise<number> {
  const list = (commit_sha: string): Promise<{ state: string; number: number }[]> =>
    github.paginate(github.repos.listPullRequestsAssociatedWithCommit, { ...repo, commit_sha }).catch((error) => {
      // The commit has not been pushed.
      if (statusOf(error) === 422) return [];
      throw error;
    });
  const [open, another] = (commit ? await list(commit) : []).filter(({ state }) => state === 'open');
  if (open && !another) return open.number;
  throw new CouncilError(
    `${open ? 'More than one' : 'No'} open pull request holds the reviewed commit.`,
    'Push the branch and open one, or name it with --pr NUMBER.',
  );
}
