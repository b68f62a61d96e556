import { listChanged } from '../../builders/changes.ts';
import { insideOf } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import { isByproduct } from './checks/files.ts';
import { noteDrift } from './gate.ts';
import { type Briefing, briefingOf } from './results.ts';
import { type Baseline, type PhaseState, progressOf } from './state.ts';
import { noteAltered } from './status.ts';
import { type HeldPhases, holdPhases, type RunChoice, readPhaseState, requireOpenPhase } from './store.ts';
import { commitFrozen, freezeTree, markWork, openFrozen, runCommands, type Watch } from './work.ts';

/** Opens the current phase and gives the builder's brief. Repeating it changes nothing. */
export async function beginPhase(context: RunContext, options: RunChoice & Watch = {}): Promise<Briefing> {
  let state = await readPhaseState(context.folders, options);
  requireOpenPhase(state);
  if (!progressOf(state).outset) state = await holdPhases(context, options, (held) => begin(held, context, options));
  const { outset } = progressOf(state);
  return briefingOf(state, requireOpenPhase(state), [
    ...(outset?.baseline ?? []).flatMap(({ command, state }) =>
      state === 'passed' ? [] : `\`${oneLine(command)}\` did not pass when the phase began.`,
    ),
    ...(outset ? noteDrift(outset) : []),
    ...(await noteAltered(state, context)),
  ]);
}

export async function begin(held: HeldPhases, context: RunContext, watch: Watch): Promise<PhaseState> {
  const { state } = held;
  const phase = requireOpenPhase(state);
  if (progressOf(state).outset) return state;
  const message = `Begin ${phase.id}`;
  const found = await markWork(state, context, message);
  const baseline = await runCommands(phase.verification, state, context, watch);
  // Frozen again, so that what the commands leave behind is not the builder's.
  const checkout = state.worktree ? null : await freezeTree(context);
  const now = checkout ? await commitFrozen(checkout.tree, context, message) : found;
  const unread = checkout?.leftOut.map(({ digest }) => digest) ?? [];
  const outset = {
    ...(await takeInDrift(state, found, now, context)),
    baseline,
    unread,
    rulings: state.rulings.length,
  };
  await held.record({ type: 'began', outset });
  return held.state;
}

/** Work done since the last decision would pass unseen, so the phase's diff starts before it. */
async function takeInDrift(
  state: PhaseState,
  found: string,
  now: string,
  context: RunContext,
): Promise<Pick<Baseline, 'base' | 'drift' | 'isDriftLeftOut'>> {
  const git = await openFrozen(context);
  const judged =
    state.rulings.findLast(({ tree }) => tree !== null)?.tree ?? (state.worktree ? found : state.startTree);
  const changedBy = async (commit: string): Promise<string[]> =>
    (await listChanged(git, judged, commit)).map(({ path }) => path);
  const plan = insideOf(state.root, state.plan.file);
  if ((await changedBy(found)).every((path) => path === plan || isByproduct(path))) {
    return { base: now, drift: [], isDriftLeftOut: false };
  }
  const [base, drift] = await Promise.all([commitFrozen(judged, context, 'The last decision'), changedBy(now)]);
  // A large pull between two phases must leave room for the phase itself.
  const size = (await git.bytes(['diff-tree', '-r', '-p', '-M', base, now, '--'])).length;
  const isDriftLeftOut = size > context.project.config.max_bytes / 2;
  return { base: isDriftLeftOut ? now : base, drift, isDriftLeftOut };
}
