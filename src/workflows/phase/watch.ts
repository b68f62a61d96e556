import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestEntry, digestUnseen } from '../../builders/protected-paths.ts';
import { sealGit } from '../../builders/sealed-git.ts';
import { matchPaths } from '../../common/globs.ts';
import { digest } from '../../common/hash.ts';
import { insideOf } from '../../common/paths.ts';
import type { SeatRef } from '../../config/config.ts';
import type { RunContext } from '../../engine/context.ts';
import { splitFields } from '../../git/run.ts';
import { namesIn } from '../../record/files.ts';
import { findHidden } from './hidden.ts';
import { digestPlanFile } from './plan/load.ts';
import type { PhaseSetup, PhaseState } from './state.ts';

export const THE_PLAN = 'the plan';
export const THE_REVIEWER = "the reviewer's seat";
/** Claude Code rewrites it whenever the user allows a command for good, so a change is reported without a HOLD. */
export const PERMISSIONS = '.claude/settings.local.json';

const ABSENT = 'no file';
const HIDES = "git's exclude rules, which now hide ";

/** Digests of the plan, the reviewer's definition, git's hooks and the checkout's protected files. */
export async function digestWatched(
  { plan, reviewer, root, protectedPaths }: Omit<PhaseSetup, 'watched'>,
  context: RunContext,
): Promise<Record<string, string>> {
  const sealed = await sealGit(root);
  const hooks = join(context.folders.repository?.commonDir ?? root, 'hooks');
  const [tagged, unseen, hooksPath] = await Promise.all([
    sealed.text(['ls-files', '-z', '-v', '--cached', '--others', '--exclude-standard']),
    digestUnseen(sealed, root, protectedPaths),
    sealed.attempt(['config', '--local', 'core.hooksPath']),
  ]);
  const isProtected = matchPaths(protectedPaths);
  // No diff shows an edit to a file that git is told to overlook (assume-unchanged, skip-worktree).
  const isOverlooked = (entry: string): boolean => /^[a-zS]/.test(entry) && existsSync(join(root, entry.slice(2)));
  const files = splitFields(tagged)
    .filter((entry) => isProtected(entry.slice(2)) || isOverlooked(entry))
    .map((entry) => entry.slice(2));
  const digests: Record<string, string> = {
    ...unseen,
    ...Object.fromEntries(files.map((path) => [path, digestEntry(join(root, path))])),
    ...Object.fromEntries(namesIn(hooks).map((name) => [`.git/hooks/${name}`, digestEntry(join(hooks, name))])),
    '.git/config (core.hooksPath)': digest(hooksPath),
    [THE_PLAN]: digestPlanFile(plan.file),
    [THE_REVIEWER]: digestReviewer(reviewer, context),
  };
  // A plan in a protected folder is watched as the plan, whose boxes may be ticked.
  delete digests[insideOf(root, plan.file) ?? ''];
  return digests;
}

/** What answers as the reviewer. Where no seat was named, any may. */
export function digestReviewer(reviewer: SeatRef | null, { project: { config } }: RunContext): string {
  const seats = Object.entries(config.seats).filter(([name]) => reviewer === null || name === reviewer.seat);
  return digest(
    seats.flatMap(([name, { type, command, base_url }]) =>
      type || command || base_url ? [name, type, command, base_url] : [],
    ),
  );
}

/** What differs from how `init` or a person last left it. While a seat builds elsewhere, the checkout is the user's own. */
export async function findAltered(state: PhaseState, context: RunContext): Promise<Record<string, string>> {
  const [now, hidden] = await Promise.all([digestWatched(state, context), findHidden(state)]);
  for (const { path, source } of hidden) if (source === null && path !== PERMISSIONS) now[HIDES + path] = 'hidden';
  const matters = (name: string): boolean =>
    name.startsWith(HIDES)
      ? name in now
      : !state.worktree || name === THE_PLAN || name === THE_REVIEWER || name.startsWith('.git/');
  const altered = Object.keys({ ...state.watched, ...now }).filter(
    (name) => matters(name) && (now[name] ?? ABSENT) !== (state.watched[name] ?? ABSENT),
  );
  return Object.fromEntries(altered.map((name) => [name, now[name] ?? ABSENT]));
}
