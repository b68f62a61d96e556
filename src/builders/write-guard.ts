import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import { matchPaths } from '../common/globs.ts';
import { insideOf } from '../common/paths.ts';
import { count, oneLine } from '../common/text.ts';
import { gitFileText } from '../config/state-folder/moves.ts';
import { appendAudit } from '../record/audit/audit.ts';
import { type ChangedFile, type Changes, listChanged, readChanges } from './changes.ts';
import { digestUnseen, leadsToProtected } from './protected-paths.ts';
import type { SealedGit } from './sealed-git.ts';
import { type AuditContext, openGit, type Worktree } from './worktree.ts';

export interface Breach {
  path: string;
  reason: 'a protected path' | 'a link that leads out or to a protected path' | 'a nested repository';
}

const NAMED_BREACHES = 10;

export class WriteGuardError extends CouncilError {
  readonly breaches: Breach[];

  constructor(worktree: Worktree, breaches: Breach[]) {
    const named = breaches.slice(0, NAMED_BREACHES).map(({ path, reason }) => `${oneLine(path)} (${reason})`);
    super(
      `The write guard refused ${count(breaches.length, 'change')} by the builder: ${named.join(', ')}.`,
      `Undo that in ${worktree.folder} and go on. If such a change is needed, make it yourself in your own checkout.`,
      EXIT.fail,
    );
    this.breaches = breaches;
  }
}

/** The real changes since the start, once they have passed. A breach is audited and thrown as a WriteGuardError. */
export async function guardWrites(worktree: Worktree, context: AuditContext): Promise<Changes> {
  const changes = await readChanges(worktree);
  const sealed = await openGit(worktree);
  const now = await digestUnseen(sealed, worktree.folder, worktree.protectedPaths);
  const unseen = Object.keys({ ...worktree.unseen, ...now })
    .filter((path) => now[path] !== worktree.unseen[path] && !(path === '.git' && pointsAtItsGitDir(worktree)))
    .map((path): Breach => ({ path, reason: 'a protected path' }));
  await refuse(worktree, [...unseen, ...(await findBreaches(sealed, worktree, changes.files))], context);
  return changes;
}

/** The same for a commit, which the builder may have made itself. */
export async function guardCommit(worktree: Worktree, commit: string, context: AuditContext): Promise<void> {
  const sealed = await openGit(worktree);
  const files = await listChanged(sealed, worktree.start, commit);
  await refuse(worktree, await findBreaches(sealed, worktree, files), context);
}

/** The `.git` file is written anew when the user's checkout moves. */
function pointsAtItsGitDir({ folder, gitDir }: Worktree): boolean {
  const file = join(folder, '.git');
  return (
    lstatSync(file, { throwIfNoEntry: false })?.isFile() === true && readFileSync(file, 'utf8') === gitFileText(gitDir)
  );
}

async function refuse(worktree: Worktree, found: Breach[], { folders, world, run }: AuditContext): Promise<void> {
  if (found.length === 0) return;
  const breaches = [...new Map(found.map((breach) => [breach.path, breach])).values()];
  await appendAudit(folders, { action: 'writeguard', run, worktree: worktree.name, breaches }, world);
  throw new WriteGuardError(worktree, breaches);
}

async function findBreaches(sealed: SealedGit, worktree: Worktree, files: ChangedFile[]): Promise<Breach[]> {
  const matches = matchPaths(worktree.protectedPaths);
  const isProtected = (path: string): boolean => matches(path) || leadsToProtected(worktree.protectedPaths, path);
  const breaches: Breach[] = [];
  for (const { path, kind, object } of files) {
    if (isProtected(path)) breaches.push({ path, reason: 'a protected path' });
    else if (kind === 'repository') breaches.push({ path, reason: 'a nested repository' });
    else if (kind === 'symlink') {
      const target = followLink(worktree.folder, path, await sealed.text(['cat-file', 'blob', object]));
      if (target === null || isProtected(target)) {
        breaches.push({ path, reason: 'a link that leads out or to a protected path' });
      }
    }
  }
  return breaches;
}

/** Where in the worktree a link ends; null when it may end outside, here or in the user's checkout. */
function followLink(folder: string, path: string, target: string): string | null {
  // A step up after a name could start from another link, and so end anywhere.
  const climbsLate = target
    .replace(/^(\.\.?(\/|$))*/, '')
    .split(/[/\\]/)
    .includes('..');
  const named = posix.join(posix.dirname(path), target);
  if (win32.isAbsolute(target) || climbsLate || named.split('/')[0] === '..') return null;
  const file = join(folder, named);
  return existsSync(file) ? insideOf(realpathSync(folder), realpathSync(file)) : named;
}
