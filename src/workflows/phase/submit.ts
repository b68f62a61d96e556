import { resolve } from 'node:path';
import { headOf } from '../../builders/worktree.ts';
import { CouncilError } from '../../common/errors.ts';
import { count, oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import { caveatOf, withCaveat } from '../../engine/coverage.ts';
import { membersOf } from '../../engine/queries.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { inspect, type SubmittedPhase } from './gate.ts';
import { guard, holdForBreach } from './guard.ts';
import { fitPacket, type Packet, readPacket } from './packet.ts';
import { type DecisionResult, decisionResult, outageResult } from './results.ts';
import { reviewPhase, type TurnObserver } from './review.ts';
import { bounces, LOOP_BREAK, makeRuling, type Ruling } from './ruling.ts';
import { progressOf } from './state.ts';
import { type LockedPhaseRun, type RunChoice, requireOpenPhase, withPhaseLock } from './store.ts';
import { explainOutage, judge } from './verdict.ts';
import { commitWorkSoFar } from './work.ts';

export interface SubmitOptions extends RunChoice, TurnObserver {
  /** The packet's text, or the object. */
  packet: unknown;
  /** Where it was read from, so that it is not taken for part of the work. */
  packetFile?: string;
}

interface Outage {
  outage: string;
  review: string;
}

/** Decides on a packet. After a reviewer's outage `decision` is null, and the run has not moved. */
export function submitPhase(context: RunContext, options: SubmitOptions): Promise<DecisionResult> {
  return withPhaseLock(context, options, (locked) => submit(locked, context, options));
}

export async function submit(
  locked: LockedPhaseRun,
  context: RunContext,
  options: SubmitOptions,
): Promise<DecisionResult> {
  const { state } = locked;
  const phase = requireOpenPhase(state);
  const { outset, targets } = progressOf(state);
  if (!outset) throw new CouncilError(`${phase.id} has not begun.`, 'Run `council phase begin`, then do its work.');
  const packet = await maskPacket(fitPacket(readPacket(options.packet), phase, targets));
  const packetFile = options.packetFile && resolve(context.folders.cwd, options.packetFile);

  const ruled = await rule({ state, phase, outset, packet, packetFile }, context, options).catch((error: unknown) =>
    holdForBreach(state, error),
  );
  if ('outage' in ruled) return outageResult(state, ruled.outage, ruled.review);
  return decide(locked, ruled);
}

/** Stores a ruling. A bounce beyond the profile's limit becomes a HOLD. */
export async function decide(locked: LockedPhaseRun, given: Ruling): Promise<DecisionResult> {
  const used = progressOf(locked.state).bounces;
  const isLoop = bounces(given.decision) && used >= locked.state.profile.max_patch_rounds;
  const rationale = `${LOOP_BREAK} ${given.phase} is not through after ${count(used, 'bounce')}. ${given.rationale}`;
  const ruling: Ruling = isLoop ? { ...given, decision: 'HOLD', rationale, nextAction: null, nextPhase: null } : given;
  const { phase, decision, by, review } = ruling;
  const defects = ruling.targets.map(({ defect_class }) => defect_class);
  await locked.record({ type: 'decided', ruling }, { action: 'phase_decision', phase, decision, by, review, defects });
  return decisionResult(locked.state, ruling);
}

async function rule(submitted: SubmittedPhase, context: RunContext, observer: TurnObserver): Promise<Ruling | Outage> {
  const { state, phase, packet } = submitted;
  const before = await guard(state, context);
  if (before.hold) return before.hold;
  if (state.worktree) await commitWorkSoFar(state, context, `${phase.title}\n\n${packet.summary}`);
  const head = state.worktree && (await headOf(state.worktree));
  const { subject, targets, ...found } = await inspect(submitted, context, observer);
  // The commands ran the builder's code.
  const after = found.commands.length > 0 ? await guard(state, context) : before;
  if (after.hold) return after.hold;

  const facts = { ...found, phase: phase.id, packet, head, warnings: [...found.warnings, ...after.warnings] };
  if (packet.status === 'blocked') {
    return makeRuling({
      ...facts,
      decision: 'HOLD',
      by: 'gate',
      rationale: `The builder is blocked: ${packet.summary}`,
      targets,
    });
  }
  if (targets.length > 0) {
    const rationale = `The gate's own checks failed, so no reviewer was asked: ${oneLine(targets.map(({ title }) => title).join('; '), 600)}.`;
    return makeRuling({ ...facts, decision: 'PATCH_REQUIRED', by: 'gate', rationale, targets });
  }

  observer.onActivity?.('asking the reviewer');
  const warnings = [...facts.warnings, ...found.carried];
  const review = await reviewPhase({ ...facts, warnings, state, phase, subject }, context, observer);
  const judged = judge(review, phase, state);
  if (!judged) return { outage: explainOutage(review), review: review.id };
  if (membersOf(review).some(({ seat }) => seat === review.rules.author?.seat)) {
    facts.warnings.push("The builder's own seat reviewed this, in a fresh conversation. That is less independent.");
  }
  const rationale = withCaveat(caveatOf(review), judged.rationale);
  return makeRuling({
    ...facts,
    ...judged,
    decision: judged.decision === 'PASS' && found.carried.length > 0 ? 'CONDITIONAL_PASS' : judged.decision,
    carried: [...found.carried, ...judged.carried],
    cleared: [...found.cleared, ...judged.cleared],
    rationale,
    by: 'reviewer',
    review: review.id,
  });
}

/** Its prose is stored and sent to the reviewer. */
async function maskPacket(packet: Packet): Promise<Packet> {
  const all = (texts: string[]): Promise<string[]> => Promise.all(texts.map((text) => maskSecrets(text)));
  const answers = packet.patch_dispositions.map(async (entry) => ({
    ...entry,
    rebuttal: entry.rebuttal && (await maskSecrets(entry.rebuttal)),
  }));
  const results = packet.verification.map(async (entry) => ({ ...entry, command: await maskSecrets(entry.command) }));
  return {
    ...packet,
    summary: await maskSecrets(packet.summary),
    verification: await Promise.all(results),
    acceptance_results: await all(packet.acceptance_results),
    known_gaps: await all(packet.known_gaps),
    patch_dispositions: await Promise.all(answers),
  };
}
