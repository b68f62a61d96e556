import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { tryGit } from '../git/run.ts';
import { github } from './github/host.ts';
import { gitlab } from './gitlab/host.ts';
import type { CodeHost } from './host.ts';

export const HOSTS = { github, gitlab } satisfies Record<string, CodeHost>;

export type HostId = keyof typeof HOSTS;

export const HOST_IDS = Object.keys(HOSTS) as HostId[];

export interface RepoAddress {
  host: HostId;
  repo: string;
}

/** What is not named comes from the CI job, else from a remote. */
export async function findRepo(folders: Folders, named: Partial<RepoAddress>): Promise<RepoAddress> {
  const candidates = named.host ? [named.host] : HOST_IDS;
  const [inCi] = candidates.flatMap((host) => {
    const repo = HOSTS[host].repoInCi();
    return repo ? { host, repo } : [];
  });
  const found = inCi ?? (await repoOfRemote(folders, candidates));
  const host = named.host ?? found?.host ?? 'github';
  const repo = named.repo ?? found?.repo;
  if (repo === undefined) {
    throw new CouncilError(
      `Neither upstream nor origin is a remote on ${candidates.map((id) => HOSTS[id].server()).join(' or ')}.`,
      'For a server of your own, set GITHUB_API_URL or GITLAB_HOST. Otherwise use --repo OWNER/NAME, with --host gitlab for GitLab.',
    );
  }
  if (HOSTS[host].repoPattern.test(repo)) return { host, repo };
  throw new CouncilError(
    `"${oneLine(repo, 100)}" names no repository on ${HOSTS[host].name}.`,
    'Use --repo OWNER/NAME.',
  );
}

// In a fork's clone the pull request lives upstream.
async function repoOfRemote({ cwd }: Folders, candidates: HostId[]): Promise<RepoAddress | null> {
  for (const remote of ['upstream', 'origin']) {
    const url = (await tryGit(cwd, ['remote', 'get-url', remote])) ?? '';
    const [, server, repo] =
      /^(?:[\w+]+:\/\/)?(?:[^/]*@)?([^/:]+)(?::\d+\/|:\/?|\/)(.+?)(?:\.git)?\/?$/.exec(url) ?? [];
    const host = candidates.find((id) => HOSTS[id].server() === server?.toLowerCase());
    if (host && repo) return { host, repo };
  }
  return null;
}
