import { CouncilError } from '../../common/errors.ts';
import type { SeatRef } from '../../config/config.ts';
import { chooseBuilder, requireWrites, seatBuilder } from '../../engine/builder.ts';
import { BuilderRun } from '../../engine/builder-run.ts';
import { type RunContext } from '../../engine/context.ts';
import { refuseImported } from '../../engine/review/refusals.ts';
import { reopenReview, startReview } from '../../engine/review/runner.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun, reopenRun } from '../../engine/store/store.ts';
import { toBuild, toFix } from '../../findings/finding.ts';
import { renderFixBrief } from '../../report/brief.ts';
import { COUNCIL } from '../council/kind.ts';
import { type CouncilHost, Fix } from './fix.ts';
import { holdFix } from './patch.ts';
import type { FixTerms } from './stored.ts';
import { fixesOf, fixPosition, termsOf } from './stored.ts';

export interface FixOrder {
  /** The run whose findings are to be fixed. */
  source: Run;
  /** Without them, the accepted ones, or else all that count. */
  findings?: readonly string[];
  builder: SeatRef | null;
}

/** Starts a fix, or goes on with the one that the source has. Refuses while another works on it. */
export async function startFix(
  order: FixOrder,
  context: RunContext,
  councils: CouncilHost = {
    start: (plan) => startReview(plan, context),
    open: (id) => reopenReview(COUNCIL, id, context),
  },
): Promise<Fix> {
  const { source } = order;
  refuseImported(source.state);
  const release = holdFix(context.folders, source.state.id);
  try {
    const building = await openBuilderRun(order, context);
    const brief = renderFixBrief(source.state, termsOf(building.run.state)?.findings ?? toBuild(source.state.findings));
    return new Fix(building, { source, brief, councils, release }, context).proceed();
  } catch (error) {
    release();
    throw error;
  }
}

async function openBuilderRun(order: FixOrder, context: RunContext): Promise<BuilderRun> {
  const { id, subject, rules } = order.source.state;
  const earlier = await findUnsettled(order, context);
  const terms: FixTerms | null = earlier
    ? null
    : { findings: chooseFindings(order), named: Boolean(order.findings?.length) };
  if (!subject.snapshot || subject.kind === 'patch' || subject.kind === 'question') {
    throw new CouncilError(
      `Run ${id} did not review files of a repository, so a builder has nothing to edit.`,
      'Review a change or a file in the repository first.',
    );
  }
  const { project, seatRegistry } = context;
  if (project.config.setup || project.config.done_when.length > 0) project.requireTrust({ commands: true });
  await requireWrites({ ...context, run: id });
  const wanted = order.builder ?? earlier?.participants.find(({ named }) => named) ?? null;
  const builder = seatBuilder(await chooseBuilder(wanted, context), seatRegistry);
  if (earlier) return new BuilderRun(reopenRun(earlier.id, context), builder, context);
  const start = {
    kind: 'fix',
    request: `Fix the findings of run ${id}.`,
    subject,
    rules: { ...rules, preset: null, route: null, ci: false, workflow: terms },
    parent: id,
  };
  return BuilderRun.start(start, builder, context);
}

/** The source's fix that was interrupted or whose patch waits. Until there is a patch, other findings start another. */
async function findUnsettled({ source, findings = [] }: FixOrder, { folders }: RunContext): Promise<RunState | null> {
  const [latest] = fixesOf(folders, source.state.id, source.state.id);
  if (!latest || !['interrupted', 'waiting'].includes((await fixPosition(latest.id, folders)).state)) return null;
  const { state } = readRun(folders, latest.id);
  const terms = termsOf(state);
  const hasPatch = state.stages.some(({ ended }) => ended);
  if (!terms || (findings.length === 0 && (hasPatch || terms.named))) return state;
  if (String(toBuild(source.state.findings, findings)) === String(terms.findings)) return state;
  if (!hasPatch) return null;
  throw new CouncilError(
    `A patch for other findings of run ${source.state.id} is waiting.`,
    '`council fix` shows it. Take it with --apply or drop it with --discard, then fix these.',
  );
}

function chooseFindings({ source: { state }, findings = [] }: FixOrder): string[] {
  const unknown = findings.find((id) => !state.findings.some((finding) => finding.id === id));
  const remedy = `\`council show ${state.id}\` lists its findings.`;
  if (unknown) throw new CouncilError(`Run ${state.id} has no finding ${unknown}.`, remedy);
  const chosen = toBuild(state.findings, findings);
  if (chosen.length > 0) return chosen;
  if (findings.length === 0 && toFix(state.findings).length === 0)
    throw new CouncilError(`Run ${state.id} has no finding to fix.`, remedy);
  throw new CouncilError(
    'A secret is never handed to a builder.',
    'Revoke it, and take it out of the change yourself.',
  );
}
