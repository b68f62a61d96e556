import { createWorktree } from '../../builders/create.ts';
import { restoreUncommitted } from '../../builders/masks/restore.ts';
import { removeWorktree } from '../../builders/remove.ts';
import type { Worktree } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { SeatRef } from '../../config/config.ts';
import { answerForm } from '../../engine/answers/form.ts';
import { builderChecks, builderView, chooseBuilder, requireWrites, seatBuilder } from '../../engine/builder.ts';
import { BuilderRun } from '../../engine/builder-run.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { type RunContext } from '../../engine/context.ts';
import type { Session } from '../../engine/driver.ts';
import { Driver } from '../../engine/driver.ts';
import type { Author } from '../../engine/events.ts';
import type { Intent } from '../../engine/intents.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { ReviewPlan } from '../../engine/review/plan.ts';
import { planReview } from '../../engine/review/plan.ts';
import { startReview } from '../../engine/review/runner.ts';
import type { Run } from '../../engine/run.ts';
import { baseRules } from '../../engine/run-start.ts';
import { identifyAuthor } from '../../engine/seating.ts';
import { checkStart } from '../../engine/work-checks.ts';
import { toBuild, toFix } from '../../findings/finding.ts';
import { renderFixBrief } from '../../report/brief.ts';
import { describeFailure } from '../../seats/failure.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import { COUNCIL } from '../council/kind.ts';
import { type Patch, patchOf, worktreeName } from './patch.ts';

export interface FixOrder {
  /** The run whose findings are to be fixed. */
  source: Run;
  /** Without them, the accepted ones, or else all that count. */
  findings?: readonly string[];
  builder: SeatRef | null;
}

/** Starts the council on the builder's work. */
type StartCouncil = (plan: ReviewPlan) => Promise<Session>;

export async function startFix(
  order: FixOrder,
  context: RunContext,
  startCouncil: StartCouncil = (plan) => startReview(plan, context),
): Promise<Fix> {
  const { id, subject, rules } = order.source.state;
  const brief = briefOf(order);
  if (!subject.snapshot || subject.kind === 'patch' || subject.kind === 'question') {
    throw new CouncilError(
      `Run ${id} did not review files of a repository, so a builder has nothing to edit.`,
      'Review a change or a file in the repository first.',
    );
  }
  const { project, seatRegistry } = context;
  if (project.config.setup || project.config.done_when.length > 0) project.requireTrust({ commands: true });
  await requireWrites({ ...context, run: id });
  const builder = seatBuilder(await chooseBuilder(order.builder, context), seatRegistry);
  const start = {
    kind: 'fix',
    request: `Fix the findings of run ${id}.`,
    subject,
    rules: { ...rules, preset: null, route: null, ci: false },
    parent: id,
  };
  return new Fix(BuilderRun.start(start, builder, context), { ...order, brief, startCouncil }, context).proceed();
}

/** A builder's turn in its own worktree, then a council on the result. Work that was committed earlier is not done again. */
export class Fix extends Driver implements Session {
  readonly kind = 'fix';
  readonly id: string;
  readonly run: Run;
  /** The council on the builder's work, once it sits. */
  review: { session: Session; patch: Patch } | null = null;
  readonly #building: BuilderRun;
  readonly #job: FixOrder & { brief: string; startCouncil: StartCouncil };

  constructor(
    building: BuilderRun,
    job: FixOrder & { brief: string; startCouncil: StartCouncil },
    context: RunContext,
  ) {
    super(context);
    this.id = building.run.state.id;
    this.run = building.run;
    this.#building = building;
    this.#job = job;
    this.tell({ type: 'run', run: this.run });
  }

  refusal({ type }: Intent): string | null {
    if (type !== 'stop') return "A builder's run takes only a stop. The review of its work takes the rest.";
    return this.run.state.turns.at(-1)?.status === 'running' ? null : 'The builder is not working on anything.';
  }

  async send(intent: Intent): Promise<void> {
    const refusal = this.refusal(intent);
    if (refusal) throw new CouncilError(refusal, 'Wait for the review.');
    if (intent.type === 'stop') this.#building.turns.stop(intent.participant);
  }

  protected async work(signal: AbortSignal): Promise<void> {
    try {
      await withSecretsOf(this.#job.source.state.subject, async () => {
        const built = await this.#build(signal);
        if (built) await this.#review(built, signal);
      });
    } finally {
      await this.#building.close(this.run.state.decision ? 'finished' : 'interrupted');
    }
  }

  protected override async release(): Promise<void> {
    await this.review?.session.close();
  }

  /** Null when it is interrupted. */
  async #build(signal: AbortSignal): Promise<{ worktree: Worktree; patch: Patch } | null> {
    const { run, context } = this;
    const { folders, project } = context;
    const { id, subject } = this.#job.source.state;
    run.emit({ type: 'stage-started', stage: { name: 'fix', round: 0 } });
    const checks = { commands: project.config.done_when, setup: project.config.setup, signal };
    if (subject.snapshot) await checkStart(subject.snapshot, checks, context);
    const worktree = await createWorktree({ name: worktreeName(id), subject, folders, project, signal });
    const earlier = await patchOf(worktree, id, context);
    if (earlier)
      run.emit({ type: 'notice', text: 'This patch was made earlier. Discard it to have the builder start again.' });
    const patch = earlier ?? (await this.#askBuilder(worktree, signal));
    if (patch) run.emit({ type: 'stage-ended', findings: [] });
    return patch && { worktree, patch };
  }

  async #askBuilder(worktree: Worktree, signal: AbortSignal): Promise<Patch | null> {
    const { context } = this;
    const { project, world } = context;
    const { id, subject } = this.#job.source.state;
    const commands = builderChecks(await baseRules(context, subject, project.config.done_when));
    const view = { ...builderView(worktree, commands), brief: this.#job.brief, lang: project.config.lang };
    const turn = { stage: 'fix', round: 0, worktree, commands, form: answerForm({}) };
    const built = await this.#building.ask(
      () => ({ ...turn, prompt: renderPrompt('fix', view, world), message: () => 'Fix review findings' }),
      signal,
    );
    if (signal.aborted) return null;
    const { label } = this.#building.builder;
    if ('failure' in built) {
      throw new CouncilError(
        `${label} did not finish (${describeFailure(built.failure)}).`,
        '`council fix` goes on with what it wrote so far; --builder names another seat, and --discard starts again.',
        EXIT.inconclusive,
      );
    }
    const patch = await patchOf(worktree, id, context);
    if (patch) return patch;
    await removeWorktree(worktree);
    throw new CouncilError(
      `${label} changed nothing: ${oneLine(built.answer.summary, 600)}`,
      'Dismiss the findings if it is right, or try another --builder.',
      EXIT.fail,
    );
  }

  /** The fix is as good as the council says. */
  async #review({ worktree, patch }: { worktree: Worktree; patch: Patch }, signal: AbortSignal): Promise<void> {
    const author = identifyAuthor(this.#building.builder, this.context);
    const plan = await planFixReview(this.#job.source, { worktree, patch, author }, this.context);
    if (signal.aborted) return;
    const session = await this.#job.startCouncil(plan);
    this.review = { session, patch };
    this.tell({ type: 'run', run: session.run });
    const interrupt = (): void => void session.stop();
    if (signal.aborted) interrupt();
    signal.addEventListener('abort', interrupt);
    await Promise.all([this.#building.turns.close(), session.settled()]).finally(() =>
      signal.removeEventListener('abort', interrupt),
    );
    const { state } = session.run;
    if (state.status !== 'finished') return;
    const facts = { review: state.id, commit: patch.commit };
    const reasons = state.decision?.reasons ?? [];
    this.run.emit({ type: 'decided', decision: { outcome: outcomeOf(state), reasons, card: null, facts } });
  }
}

async function planFixReview(
  source: Run,
  { worktree, patch, author }: { worktree: Worktree; patch: Patch; author: Author },
  context: RunContext,
): Promise<ReviewPlan> {
  const { id, request, subject: before, rules } = source.state;
  // A change is reviewed again as a whole, so that its findings come out as fixed, open or new.
  const base = before.kind === 'change' ? (before.snapshot?.base ?? null) : worktree.start;
  // With the user's uncommitted secrets back in it, or those would seem to be fixed.
  const tree = before.kind === 'change' ? await restoreUncommitted(worktree, context.folders, patch.commit) : undefined;
  const subject = await freezeCommits(base, patch.commit, `${before.description}, with the fix`, context, tree);
  const preset = rules.preset ?? (await context.project.preset('code-review'));
  const input = { preset, route: { preset: preset.name, because: 'the run that was fixed' }, after: source, author };
  return planReview(COUNCIL, { request, subject, input, parent: id }, context);
}

function briefOf({ source: { state }, findings = [] }: FixOrder): string {
  const unknown = findings.find((id) => !state.findings.some((finding) => finding.id === id));
  const remedy = `\`council show ${state.id}\` lists its findings.`;
  if (unknown) throw new CouncilError(`Run ${state.id} has no finding ${unknown}.`, remedy);
  const chosen = toBuild(state.findings, findings);
  if (chosen.length > 0) return renderFixBrief(state, chosen);
  if (findings.length === 0 && toFix(state.findings).length === 0)
    throw new CouncilError(`Run ${state.id} has no finding to fix.`, remedy);
  throw new CouncilError(
    'A secret is never handed to a builder.',
    'Revoke it, and take it out of the change yourself.',
  );
}
