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
import { reopenReview, startReview } from '../../engine/review/runner.ts';
import { ReviewSession } from '../../engine/review/session.ts';
import type { Run } from '../../engine/run.ts';
import { baseRules } from '../../engine/run-start.ts';
import { identifyAuthor } from '../../engine/seating.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun, reopenRun } from '../../engine/store/store.ts';
import { checkStart } from '../../engine/work-checks.ts';
import { toBuild, toFix } from '../../findings/finding.ts';
import { renderFixBrief } from '../../report/brief.ts';
import { describeFailure } from '../../seats/failure.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import { COUNCIL } from '../council/kind.ts';
import { holdFix, type Patch, patchOf, worktreeName } from './patch.ts';
import type { FixTerms } from './stored.ts';
import { fixesOf, fixPosition, reviewOfFix, targetsOf } from './stored.ts';

export interface FixOrder {
  /** The run whose findings are to be fixed. */
  source: Run;
  /** Without them, the accepted ones, or else all that count. */
  findings?: readonly string[];
  builder: SeatRef | null;
}

/** How the council on the builder's work is started, or a stored one is opened. */
interface CouncilHost {
  start(plan: ReviewPlan): Promise<ReviewSession>;
  open(id: string): Promise<ReviewSession>;
}

interface FixJob {
  source: Run;
  brief: string;
  councils: CouncilHost;
  /** Lets another fix of the source begin. */
  release: () => void;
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
  const release = holdFix(context.folders, source.state.id);
  try {
    const building = await openBuilderRun(order, context);
    const brief = renderFixBrief(source.state, targetsOf(building.run.state) ?? toBuild(source.state.findings));
    return new Fix(building, { source, brief, councils, release }, context).proceed();
  } catch (error) {
    release();
    throw error;
  }
}

async function openBuilderRun(order: FixOrder, context: RunContext): Promise<BuilderRun> {
  const { id, subject, rules } = order.source.state;
  const earlier = await findUnsettled(order, context);
  const terms: FixTerms | null = earlier ? null : { findings: chooseFindings(order) };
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

/** The source's fix that was interrupted or whose patch waits. Until there is a patch, naming other findings starts anew. */
async function findUnsettled({ source, findings = [] }: FixOrder, { folders }: RunContext): Promise<RunState | null> {
  const [latest] = fixesOf(folders, source.state.id);
  if (!latest || !['interrupted', 'waiting'].includes((await fixPosition(latest.id, folders)).state)) return null;
  const { state } = readRun(folders, latest.id);
  const isOther = findings.length > 0 && String(toBuild(source.state.findings, findings)) !== String(targetsOf(state));
  if (!isOther) return state;
  if (!state.stages.some(({ ended }) => ended)) return null;
  throw new CouncilError(
    `A patch for other findings of run ${source.state.id} is waiting.`,
    '`council fix` shows it. Take it with --apply or drop it with --discard, then fix these.',
  );
}

/** A builder's turn in its own worktree, then a council on the result. Work that was committed earlier is not done again. */
export class Fix extends Driver implements Session {
  readonly kind = 'fix';
  readonly id: string;
  readonly run: Run;
  /** The council on the builder's work, once it sits. */
  review: { session: Session; patch: Patch } | null = null;
  readonly #building: BuilderRun;
  readonly #job: FixJob;

  constructor(building: BuilderRun, job: FixJob, context: RunContext) {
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
      await this.#building.close(this.run.state.decision ? 'finished' : 'interrupted').finally(this.#job.release);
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
    const session = await this.#convene(worktree, patch, signal);
    if (!session) return;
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

  /** A review that was interrupted keeps the answers that it had. A finished one is reused, under today's waivers. */
  async #convene(worktree: Worktree, patch: Patch, signal: AbortSignal): Promise<Session | null> {
    const { context, id } = this;
    const { source, councils } = this.#job;
    const last = await reviewOfFix(id, context.folders);
    const earlier = last === null ? null : readRun(context.folders, last).state;
    if (
      earlier?.status === 'interrupted' &&
      earlier.subject.snapshot?.head === patch.commit &&
      earlier.stages.length > 0
    )
      return (await councils.open(earlier.id)).resume();
    const author = identifyAuthor(this.#building.builder, context);
    const plan = await planFixReview(source, { parent: id, worktree, patch, author }, context);
    return signal.aborted ? null : councils.start(plan);
  }
}

async function planFixReview(
  source: Run,
  { parent, worktree, patch, author }: { parent: string; worktree: Worktree; patch: Patch; author: Author },
  context: RunContext,
): Promise<ReviewPlan> {
  const { request, subject: before, rules } = source.state;
  // A change is reviewed again as a whole, so that its findings come out as fixed, open or new.
  const base = before.kind === 'change' ? (before.snapshot?.base ?? null) : worktree.start;
  // With the user's uncommitted secrets back in it, or those would seem to be fixed.
  const tree = before.kind === 'change' ? await restoreUncommitted(worktree, context.folders, patch.commit) : undefined;
  const subject = await freezeCommits(base, patch.commit, `${before.description}, with the fix`, context, tree);
  const preset = rules.preset ?? (await context.project.preset('code-review'));
  const input = { preset, route: { preset: preset.name, because: 'the run that was fixed' }, after: source, author };
  return planReview(COUNCIL, { request, subject, input, parent, prove: rules.prove !== undefined }, context);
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
