import { existsSync } from 'node:fs';
import { CouncilError } from '../../common/errors.ts';
import { isAtLeast } from '../../common/severity.ts';
import type { InlineLevel } from '../../config/config.ts';
import type { Folders } from '../../config/folders.ts';
import { loadProject } from '../../config/project.ts';
import { maskAnswer } from '../../engine/answers/mask.ts';
import type { RunState } from '../../engine/state.ts';
import { findCommit } from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import { type Result, resultOf } from '../../report/result/result.ts';
import type { Subject } from '../../subject/subject.ts';
import { explain } from '../errors.ts';
import type { CodeHost, HostedRepo, OnWait } from '../host.ts';
import { findRepo, HOSTS, type RepoAddress } from '../registry.ts';
import { acceptedOnly, leftOut } from './accepted.ts';
import { type Reviewed, summaryBody, warningsOf } from './bodies.ts';
import { type InlinePlan, planInline } from './inline.ts';
import { summaryPrefix } from './markers.ts';
import { findSummary, type SummaryAction } from './summary.ts';

export interface PostOptions extends Partial<RepoAddress> {
  folders: Folders;
  pr?: number;
  /** The least severity that gets a comment on its line. By default the setting `post.inline`. */
  inline?: InlineLevel;
  /** Only the findings that the user accepted, of any severity unless `inline` is given. */
  accepted?: boolean;
  /** In place of the configuration that the run had. */
  config?: string;
  onWait?: OnWait;
}

/** All that a post would do. It is plain data, and holds no token. */
export interface PostPlan extends RepoAddress, InlinePlan {
  run: string;
  pull_request: number;
  url: string;
  /** The commit that the run reviewed, and the pull request's latest. */
  reviewed: string;
  head: string;
  warnings: string[];
  summary: { action: SummaryAction; prefix: string; body: string };
}

/** Reads the pull request and changes nothing. `previewPost` words the plan, and `sendPost` carries it out. */
export async function planPost(state: RunState, options: PostOptions): Promise<PostPlan> {
  const { folders, accepted, onWait = () => {} } = options;
  const whole = await maskedResult(state);
  const result = accepted ? acceptedOnly(whole) : whole;
  const offered = accepted ? result.findings : result.findings.filter(({ counts }) => counts);
  const level = options.inline ?? (accepted ? 'low' : await configuredLevel(state, options));
  const isWanted = ({ severity }: FindingResult): boolean => level !== 'none' && isAtLeast(severity, level);
  const address = await findRepo(folders, options);
  const host = HOSTS[address.host];
  try {
    const repo = await host.connect(address.repo, onWait);
    const number = options.pr ?? (await findPull(host, repo, state.subject));
    const pull = await repo.pull(number);
    const commits = await commitsOf(state.subject, folders, pull.head);
    const warnings = [...warningsOf(result, commits), ...leftOut(whole, result)];
    const body = host.disarm(summaryBody(result, commits, warnings, pull.blobsUrl));
    const summary = { prefix: summaryPrefix(result), body };
    const { action } = await findSummary(pull, summary);
    return {
      run: result.run,
      ...address,
      pull_request: number,
      url: pull.url,
      reviewed: commits.reviewed,
      head: pull.head,
      warnings,
      summary: { action, ...summary },
      ...(await planInline({ host, pull, state, result: whole, commits, offered, isWanted })),
    };
  } catch (error) {
    throw explain(error, host);
  }
}

/** Masked once more, as the request and this process's own token have met no scanner yet. */
export async function maskedResult(state: RunState): Promise<Result> {
  return (await maskAnswer(resultOf(state), '')).answer;
}

/** From where the run took its rules, so that a change cannot silence the comments on itself. */
async function configuredLevel(
  { rules: { source } }: RunState,
  { folders, config }: PostOptions,
): Promise<InlineLevel> {
  // The run's own file may have been a temporary one.
  const configFile = config ?? (source?.configFile && existsSync(source.configFile) ? source.configFile : undefined);
  return (await loadProject({ folders, configFile, revision: source?.revision })).config.post.inline;
}

/** The one that the run or the CI job names, else the open one with the reviewed commit. */
async function findPull(host: CodeHost, repo: HostedRepo, { snapshot, description }: Subject): Promise<number> {
  const named = Number(/^pull request #(\d+):/.exec(description)?.[1]) || host.pullInCi();
  if (named) return named;
  const [open, another] = snapshot?.head ? await repo.pullsWith(snapshot.head) : [];
  if (open && !another) return open;
  throw new CouncilError(
    `${open ? 'More than one' : 'No'} open ${host.noun} holds the reviewed commit.`,
    'Push the branch and open one, or name it with --pr NUMBER.',
  );
}

async function commitsOf({ snapshot }: Subject, folders: Folders, head: string): Promise<Reviewed> {
  const commit = snapshot?.head ?? null;
  // A pipeline may check out a test merge, whose second parent is the pull request's head.
  const merged = commit && folders.repository && (await findCommit(folders.repository, `${commit}^2`));
  const tree = commit && (await tryGit(folders.cwd, ['rev-parse', '-q', '--verify', `${commit}^{tree}`]));
  const reviewed = commit === null || merged === head ? head : commit;
  return { head, reviewed, hasUncommitted: tree !== null && tree !== snapshot?.tree };
}
