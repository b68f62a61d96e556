import { listChanged } from '../../builders/changes.ts';
import { insideOf } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import { nameCommands } from '../../engine/command-names.ts';
import type { RunContext } from '../../engine/context.ts';
import { checkStart } from '../../engine/work-checks.ts';
import { isManifest } from '../../subject/checkout/dependencies.ts';
import type { CommandOutcome } from '../../subject/floor/check-order.ts';
import { isByproduct } from './checks/files.ts';
import { noteDrift } from './gate.ts';
import { type Briefing, briefingOf } from './results.ts';
import { resultOf } from './ruling.ts';
import { type Baseline, type PhaseState, progressOf } from './state.ts';
import { noteAltered } from './status.ts';
import { type LockedPhaseRun, type RunChoice, readPhaseState, requireOpenPhase, withPhaseLock } from './store.ts';
import { checksOf, commitFrozen, commitWorkSoFar, freezeTree, openFrozen, type StepObserver } from './work.ts';

/** Opens the current phase and gives the builder's brief. Repeating it changes nothing. */
export async function beginPhase(context: RunContext, options: RunChoice & StepObserver = {}): Promise<Briefing> {
  let state = await readPhaseState(context.folders, options);
  requireOpenPhase(state);
  if (!progressOf(state).outset)
    state = await withPhaseLock(context, options, (locked) => begin(locked, context, options));
  const { outset } = progressOf(state);
  const phase = requireOpenPhase(state);
  const checks = await nameCommands(checksOf(state, phase, context, options).commands);
  return briefingOf(state, phase, checks, [
    ...(outset?.baseline ?? []).flatMap(({ command, state, output }) => {
      if (state === 'passed') return [];
      const fate = phase.verification.includes(command) ? 'It must pass now.' : 'Until it does, it is carried forward.';
      const why = state === 'not_run' ? ` ${oneLine(output, 300)}` : '';
      return `\`${oneLine(command)}\` did not pass when the phase began. ${fate}${why}`;
    }),
    ...(outset ? noteDrift(outset) : []),
    ...(await noteAltered(state, context)),
  ]);
}

export async function begin(locked: LockedPhaseRun, context: RunContext, observer: StepObserver): Promise<PhaseState> {
  const { state } = locked;
  const phase = requireOpenPhase(state);
  if (progressOf(state).outset) return state;
  const message = `Begin ${phase.id}`;
  const checkout = state.worktree ? null : await freezeTree(context);
  const found = await (checkout
    ? commitFrozen(checkout.tree, context, message)
    : commitWorkSoFar(state, context, message));
  const start = await findStart(state, found, context);
  const tried = await tryChecks(state, start.base, context, observer);
  const outset = {
    ...start,
    baseline: tried.map(resultOf),
    written: tried.flatMap(({ written = [] }) => written),
    unread: checkout?.leftOut.map(({ digest }) => digest) ?? [],
    rulings: state.rulings.length,
  };
  await locked.record({ type: 'began', outset });
  return locked.state;
}

/** The open phase's checks on the commit that it starts from. Throws if their environment is broken. */
export function tryChecks(
  state: PhaseState,
  base: string,
  context: RunContext,
  observer: StepObserver,
): Promise<CommandOutcome[]> {
  const phase = requireOpenPhase(state);
  const checks = checksOf(state, phase, context, observer);
  // What a seat installs stays in its worktree, so only `setup` can bring a new dependency to the checks.
  const mayInstall = !state.worktree || (checks.setup !== null && phase.allowed_paths.some(isManifest));
  return checkStart(base, checks, context, { mayInstall });
}

/** Work done since the last decision would pass unseen, so the phase's diff starts before it. */
async function findStart(
  state: PhaseState,
  now: string,
  context: RunContext,
): Promise<Pick<Baseline, 'base' | 'drift' | 'isDriftLeftOut'>> {
  const git = await openFrozen(context);
  const judged = state.rulings.findLast(({ tree }) => tree !== null)?.tree ?? (state.worktree ? now : state.startTree);
  const drift = (await listChanged(git, judged, now)).map(({ path }) => path);
  const plan = insideOf(state.root, state.plan.file);
  if (drift.every((path) => path === plan || isByproduct(path))) {
    return { base: now, drift: [], isDriftLeftOut: false };
  }
  const base = await commitFrozen(judged, context, 'The last decision');
  // A large pull between two phases must leave room for the phase itself.
  const size = (await git.bytes(['diff-tree', '-r', '-p', '-M', base, now, '--'])).length;
  const isDriftLeftOut = size > context.project.config.max_bytes / 2;
  return { base: isDriftLeftOut ? now : base, drift, isDriftLeftOut };
}
