import { lstatSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createWorktree } from '../../builders/create.ts';
import { removeWorktree } from '../../builders/remove.ts';
import type { Worktree } from '../../builders/worktree.ts';
import { CouncilError } from '../../common/errors.ts';
import { insideOf } from '../../common/paths.ts';
import { requireWrites } from '../../engine/builder.ts';
import { refuseOffline, requireStore } from '../../engine/confinement.ts';
import { type RunContext } from '../../engine/context.ts';
import { baseRules } from '../../engine/run-start.ts';
import { checkStart } from '../../engine/work-checks.ts';
import { tryGit } from '../../git/run.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { tryLock } from '../../record/lock.ts';
import { pathsOf, reserveRun } from '../../record/runs.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import { namedFiles } from '../../subject/named-files.ts';
import type { Subject } from '../../subject/subject.ts';
import { resolveTarget } from '../../subject/target.ts';
import type { Inheritance, SeatName } from './events.ts';
import { readWords } from './messages.ts';
import { choosePair, type WantedSeats } from './seating.ts';
import { createPair } from './store.ts';

export interface PairRequest extends WantedSeats {
  task: string;
  maxRounds?: number;
}

/** Brings an earlier pair's work into the implementer's new worktree, and says what there was. */
type Inherit = (worktree: Worktree) => Promise<Inheritance>;

export const DEFAULT_ROUNDS = 6;
const LONGEST_TASK = 60_000;
const REVIEWS = 'reviews';
const LIST_ITEM = /^(?:\d+[.)]|[-*+])[ \t]+(\S.*)/gm;

/** Seats the pair, makes its worktrees and stores it. It asks no model: a PairSession does. Gives the pair's id. */
export async function startPair(context: RunContext, request: PairRequest, inherit?: Inherit): Promise<string> {
  const { folders, project, world } = context;
  const { maxRounds = DEFAULT_ROUNDS } = request;
  const task = await readWords(request.task, 'task', LONGEST_TASK);
  if (maxRounds < 1) throw new CouncilError('A pair needs at least one round.', 'Give --max-rounds 1 or more.');
  const root = folders.repository?.root;
  if (!root) throw new CouncilError('A pair needs a git repository to work in.', 'Run this inside one.');
  await requireWrites({ folders, world, run: null });
  project.requireTrust({ commands: true });

  const inputs = namedFiles(task, folders).flatMap((name) => insideOf(root, resolve(folders.cwd, name)) ?? []);
  const { impl, review, diffOnly, notices } = await choosePair(context, request, inputs);
  refuseOffline([impl, review], context);
  requireStore(folders);
  const target = await resolveTarget({ kind: 'uncommitted' }, folders);
  const subject = await freezeSubject(target, { folders, config: project.config });
  const rules = await baseRules(context, subject, project.config.done_when);
  if (subject.files.length > 0)
    notices.push('The pair starts from your uncommitted work. Commit it before `pair done`.');
  if (rules.doneWhen.length === 0) notices.push('No `done_when` is set, so no command checks the work.');

  const id = reserveRun(context);
  const reviewFile = await placeReview(root, id);
  const items = Array.from(task.matchAll(LIST_ITEM), ([, item = '']) => item.trim());
  await withWorktrees(context, id, subject, async (worktrees, signal) => {
    const { setup, done_when: commands } = project.config;
    const tried = await checkStart(worktrees.impl.start, { commands, setup, signal }, context);
    const seats = {
      impl: {
        participant: impl,
        worktree: { ...worktrees.impl, protectedPaths: [...worktrees.impl.protectedPaths, reviewFile] },
      },
      review: { participant: review, worktree: worktrees.review },
    };
    const earlier = (await inherit?.(worktrees.impl)) ?? null;
    const models = [impl, review].map(({ seat, model }) => ({ seat, model }));
    await appendAudit(folders, { action: 'pair-start', run: id, seats: models }, world);
    const told = [...project.notes, ...notices];
    createPair(context, {
      id,
      task,
      items,
      inputs,
      rules,
      baseline: tried.map(({ command, state }) => ({ command, state })),
      maxRounds,
      seats,
      reviewFile,
      diffOnly,
      scripted: context.scripted,
      earlier,
      notices: told,
    });
  });
  return id;
}

/** If anything fails or the user interrupts before `use` ends, the worktrees go again: no seat has seen them. */
async function withWorktrees(
  { folders, project }: RunContext,
  id: string,
  subject: Subject,
  use: (worktrees: Record<SeatName, Worktree>, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  // Held meanwhile, so that `runs prune` can tell these worktrees from those of a start that was killed.
  const release = tryLock(pathsOf(folders, id).lock);
  const made: Worktree[] = [];
  const interrupt = new AbortController();
  const make = async (seat: SeatName, setup: string | null): Promise<Worktree> => {
    const worktree = await createWorktree({
      name: `${id}-${seat}`,
      branch: `council/pair-${id}-${seat}`,
      subject,
      folders,
      project: { ...project, config: { ...project.config, setup } },
      signal: interrupt.signal,
    });
    made.push(worktree);
    return worktree;
  };
  const work = (async () => {
    try {
      // Nothing runs in the reviewer's worktree, so it needs no setup.
      await use(
        { impl: await make('impl', project.config.setup), review: await make('review', null) },
        interrupt.signal,
      );
    } catch (error) {
      for (const worktree of made) await removeWorktree(worktree, { discard: true });
      rmSync(pathsOf(folders, id).folder, { recursive: true, force: true });
      throw error;
    } finally {
      release?.();
    }
  })();
  const forget = onShutdown(() => {
    interrupt.abort();
    return work;
  });
  await work.finally(forget);
}

/** In `reviews/`, unless git ignores that or it is no plain folder. */
async function placeReview(root: string, id: string): Promise<string> {
  const path = `${REVIEWS}/pair-${id}.md`;
  const isFolder = lstatSync(join(root, REVIEWS), { throwIfNoEntry: false })?.isDirectory() ?? true;
  return isFolder && (await tryGit(root, ['check-ignore', '-q', path])) === null ? path : `review-${id}.md`;
}
