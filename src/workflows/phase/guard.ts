import { WriteGuardError } from '../../builders/write-guard.ts';
import { insideOf } from '../../common/paths.ts';
import type { RunContext } from '../../engine/context.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { noteFiles } from './gate.ts';
import { makeRuling, type Ruling } from './ruling.ts';
import { type PhaseState, progressOf } from './state.ts';
import { findAltered, PERMISSIONS, THE_PLAN, THE_REVIEWER } from './watch.ts';

/** The write guard's refusal as a HOLD. Any other error goes on its way. */
export function holdForBreach(state: PhaseState, error: unknown): Ruling {
  if (!(error instanceof WriteGuardError)) throw error;
  return guardRuling(state, `${error.message} ${error.remedy}`);
}

/** A HOLD if the plan or anything protected has changed. */
export async function guard(
  state: PhaseState,
  context: RunContext,
): Promise<{ hold: Ruling | null; warnings: string[] }> {
  const { [PERMISSIONS]: permissions, ...altered } = await findAltered(state, context);
  const names = Object.keys(altered);
  const warnings = noteFiles("The agent's permissions changed", permissions ? [PERMISSIONS] : []);
  if (names.length === 0) return { hold: null, warnings };
  // A seat that is not trusted, as after the checkout has moved, is missing from the configuration without being changed.
  if (names.every((name) => name === THE_REVIEWER)) {
    const { project } = context;
    project.requireTrust({
      seats: state.reviewer ? [state.reviewer.seat] : project.untrusted.flatMap(({ seat }) => seat ?? []),
    });
  }

  const breaches = names.map((path) => ({ path, reason: 'a protected path' }));
  await appendAudit(context.folders, { action: 'writeguard', run: state.id, worktree: null, breaches }, context.world);
  const amend = THE_PLAN in altered ? ` ${state.plan.file} counts only once a person loads it with --amend.` : '';
  const [changed] = noteFiles('Changed since the run started, though no builder may change it', names);
  // The user may have made these changes, so the builder need not list them.
  const known = [...names, insideOf(state.root, state.plan.file) ?? []].flat();
  return { hold: { ...guardRuling(state, `${changed}.${amend}`), altered, known }, warnings };
}

function guardRuling(state: PhaseState, rationale: string): Ruling {
  return makeRuling({
    phase: state.current ?? '',
    decision: 'HOLD',
    by: 'guard',
    rationale,
    targets: progressOf(state).targets,
  });
}
