import { join } from 'node:path';
import { readProtectedPaths } from '../../builders/protected-paths.ts';
import { CouncilError } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import type { RunContext } from '../../engine/context.ts';
import { requireProofTrust } from '../../engine/proofs/plan.ts';
import { seatNotices } from '../../engine/seating.ts';
import { explainNoRepository } from '../../git/repository.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { Journal } from '../../record/journal.ts';
import { withLock } from '../../record/lock.ts';
import { readIgnoreRules } from './hidden.ts';
import { type AskTrust, loadPlan } from './plan/load.ts';
import { loadProfile } from './profile.ts';
import { awaitsDelivery, type StatusResult, statusResult } from './results.ts';
import type { PhaseEvent } from './state.ts';
import { type PhaseSetup } from './state.ts';
import { findActiveRun, PHASE_JOURNAL } from './store.ts';
import { digestWatched, THE_PLAN } from './watch.ts';
import { digestCommands, freezeTree } from './work.ts';

export interface InitOptions {
  /** The plan's file, from the working folder. */
  plan: string;
  profile?: string;
  builder?: SeatRef;
  reviewer?: SeatRef;
  /** Without it, commands that are not trusted yet are refused. */
  askTrust?: AskTrust;
}

/** Starts a run, and fixes its plan, profile, seats and commands. Nothing is run. */
export async function initPhases(context: RunContext, options: InitOptions): Promise<StatusResult> {
  const { folders, world } = context;
  const setup = await setUpPhases(context, options);
  return withLock(join(folders.stateFolder, 'phase-init.lock'), async () => {
    const earlier = await requireNoActiveRun(context);
    const locked = Journal.create(
      PHASE_JOURNAL,
      context,
      (run): PhaseEvent => ({
        ...setup,
        type: 'started',
        run,
        at: world.now(),
      }),
    );
    try {
      const { plan, profile } = setup;
      const commands = plan.phases.flatMap(({ verification }) => verification);
      const facts = { plan: plan.file, plan_digest: plan.digest, profile: profile.name, commands };
      await appendAudit(folders, { action: 'phase_init', run: locked.id, ...facts }, world);
      const named = [setup.builder, setup.reviewer].flatMap((ref) => ref ?? []);
      const ofSeats = [...noteSameSeat(setup), ...seatNotices(named, context.seatRegistry)];
      return statusResult(locked.state, [...context.project.notes, ...plan.notes, ...ofSeats, ...earlier]);
    } finally {
      locked.release();
    }
  });
}

async function setUpPhases(context: RunContext, options: InitOptions): Promise<PhaseSetup> {
  const { folders, project, seatRegistry } = context;
  if (!folders.repository) throw await explainNoRepository(folders.cwd);
  const { root, commonDir } = folders.repository;
  const { config, configFile } = project;
  const builder = options.builder ?? config.phase.builder ?? config.builder;
  const reviewer = options.reviewer ?? config.phase.reviewer;
  // An unknown or untrusted seat is refused now, not after a phase's work.
  for (const ref of [builder, reviewer]) if (ref) seatRegistry.seat(ref.seat);

  if (config.prove) requireProofTrust(project);
  const profile = await loadProfile(options.profile ?? 'default', project);
  const plan = await loadPlan(options.plan, profile, context, options.askTrust);
  const fixed = {
    plan,
    profile,
    builder,
    reviewer,
    root,
    configFile,
    effort: config.effort,
    ...(project.origin('prove') === 'flag' && { prove: config.prove }),
    scripted: context.scripted,
    protectedPaths: await readProtectedPaths(project, root),
    ignoreRules: await readIgnoreRules(root, commonDir),
    trusted: digestCommands(config),
    startTree: (await freezeTree(context)).tree,
  };
  return { ...fixed, watched: { ...(await digestWatched(fixed, context)), [THE_PLAN]: plan.digest } };
}

/** Gives a note if starting afresh leaves a HOLD behind. */
async function requireNoActiveRun({ folders }: RunContext): Promise<string[]> {
  const state = findActiveRun(folders)?.state;
  if (!state) return [];
  if (state.closed && state.hold && state.rulings.at(-1)?.head === null) {
    return [
      `Run ${state.id} was closed with ${state.hold.phase} on HOLD. This run does not review the work that it left.`,
    ];
  }
  if (state.closed || (state.current === null && !awaitsDelivery(state))) return [];
  throw new CouncilError(
    `Run ${state.id} of "${state.plan.title}" is still open in this checkout.`,
    'See where it stands with `council phase status`, or end it with `council phase close`.',
  );
}

function noteSameSeat({ builder, reviewer }: PhaseSetup): string[] {
  const isSame = builder !== null && builder.seat === reviewer?.seat && builder.model === reviewer.model;
  return isSame ? [`${builder.seat} both builds and reviews, so the review is not independent.`] : [];
}
