import { DAY_MS } from '../src/common/time.ts';
import type { Case } from './cases.ts';
import {
  type ChangedFile,
  type Commit,
  changedFiles,
  isSource,
  linesIn,
  linesStanding,
  listCommits,
  originsOfChangedLines,
} from './history.ts';

const SAYS_FIX = /\b(fix\w*|bug\w*|regress\w*|crash\w*|broke\w*|revert\w*)\b/i;
const LARGEST_FIX = 40;
const CHANGE_LINES = { least: 25, most: 650 };
const FIXED_WITHIN_MS = 100 * DAY_MS;
const STANDS_FOR_MS = 365 * DAY_MS;
const LEAST_STANDING_LINES = 10;

/** Commits that wrote all the source lines which a small fix changed soon after. The newest fix comes first. */
export async function findRegressions(root: string, limit: number, since: number): Promise<Case[]> {
  const commits = new Map((await listCommits(root, since)).map((commit) => [commit.id, commit]));
  const found = new Map<string, Case>();
  for (const fix of commits.values()) {
    if (found.size >= limit) break;
    const cause = SAYS_FIX.test(fix.subject) && commits.get((await soleOrigin(root, fix)) ?? '');
    if (!cause || found.has(cause.id) || fix.time - cause.time >= FIXED_WITHIN_MS) continue;
    if (!isReviewable(await changedFiles(root, cause))) continue;
    found.set(cause.id, { ...caseOf(root, cause), fixed_by: fix.id, fix_subject: fix.subject });
  }
  return [...found.values()];
}

/** Commits whose added source lines all stood a year later, newest first. */
export async function findLasting(root: string, limit: number, since: number): Promise<Case[]> {
  const mainline = await listCommits(root, since, '--first-parent');
  const found: Case[] = [];
  for (const commit of await listCommits(root, since, '--no-merges')) {
    if (found.length >= limit) break;
    const later = mainline.findLast(({ time }) => time >= commit.time + STANDS_FOR_MS);
    if (later && (await stillStands(root, commit, later))) found.push(caseOf(root, commit));
  }
  return found;
}

async function soleOrigin(root: string, fix: Commit): Promise<string | undefined> {
  const sources = (await changedFiles(root, fix)).filter(isSource);
  if (linesIn(sources) > LARGEST_FIX) return undefined;
  const origins = await Promise.all(sources.map(({ path }) => originsOfChangedLines(root, fix, path)));
  const [origin, another] = new Set(origins.flat());
  return another ? undefined : origin;
}

async function stillStands(root: string, commit: Commit, later: Commit): Promise<boolean> {
  const files = await changedFiles(root, commit);
  const sources = files.filter((file) => isSource(file) && file.added > 0);
  if (!isReviewable(files) || sources.reduce((sum, { added }) => sum + added, 0) < LEAST_STANDING_LINES) return false;
  for (const { path, added } of sources) if ((await linesStanding(root, commit, later, path)) < added) return false;
  return true;
}

function isReviewable(files: readonly ChangedFile[]): boolean {
  return linesIn(files) >= CHANGE_LINES.least && linesIn(files) <= CHANGE_LINES.most;
}

function caseOf(repository: string, { id, subject }: Commit): Case {
  return { repository, commit: id, subject };
}
