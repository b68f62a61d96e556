import { createWorktree } from '../../builders/create.ts';
import { restoreUncommitted } from '../../builders/masks/restore.ts';
import { removeWorktree } from '../../builders/remove.ts';
import type { Worktree } from '../../builders/worktree.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { createPathTest, literalPath } from '../../common/globs.ts';
import { oneLine } from '../../common/text.ts';
import { answerForm } from '../../engine/answers/form.ts';
import { builderChecks, builderView } from '../../engine/builder.ts';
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
import { ReviewSession } from '../../engine/review/session.ts';
import type { Run } from '../../engine/run.ts';
import { baseRules } from '../../engine/run-start.ts';
import { identifyAuthor } from '../../engine/seating.ts';
import { readRun } from '../../engine/store/store.ts';
import { checkStart } from '../../engine/work-checks.ts';
import { compareTrees } from '../../git/trees.ts';
import { describeFailure } from '../../seats/failure.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import { openSnapshotObjects } from '../../subject/workspace/stored-tree.ts';
import { COUNCIL } from '../council/kind.ts';
import { fixWorktree, type Patch, patchOf, worktreeName } from './patch.ts';
import { reviewOfFix } from './stored.ts';

/** How the council on the builder's work is started, or a stored one is opened. */
export interface CouncilHost {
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

/** A builder's turn in its own worktree, then a council on the result. Work that was committed earlier is not done again. */
export class Fix extends Driver implements Session {
  readonly kind = 'fix';
  readonly id: string;
  readonly run: Run;
  /** The council on the builder's work, once it sits. */
  review: { session: Session; patch: Patch } | null = null;
  readonly #building: BuilderRun;
  readonly #job: FixJob;
  #changedNothing = false;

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
      await this.#building
        .close(this.run.state.decision || this.#changedNothing ? 'finished' : 'interrupted')
        .finally(this.#job.release);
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
    if (subject.snapshot && !fixWorktree(folders, id)) await checkStart(subject.snapshot, checks, context);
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
    const turn = { stage: 'fix', round: 0, worktree, commands, form: answerForm([], {}) };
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
    this.#changedNothing = true;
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
    const reviewed = last === null ? undefined : readRun(context.folders, last);
    const earlier = reviewed?.state;
    if (
      earlier?.status === 'interrupted' &&
      earlier.subject.snapshot?.head === patch.commit &&
      earlier.stages.length > 0
    )
      return (await councils.open(earlier.id)).resume();
    const author = identifyAuthor(this.#building.builder, context);
    const plan = await planFixReview(source, { parent: id, worktree, patch, author, reviewed }, context);
    return signal.aborted ? null : councils.start(plan);
  }
}

async function planFixReview(
  source: Run,
  {
    parent,
    worktree,
    patch,
    ...built
  }: { parent: string; worktree: Worktree; patch: Patch; author: Author; reviewed?: Run },
  context: RunContext,
): Promise<ReviewPlan> {
  const { request, subject: before, rules } = source.state;
  // A change is reviewed again as a whole, so that its findings come out as fixed, open or new.
  const base = before.kind === 'change' ? (before.snapshot?.base ?? null) : worktree.start;
  // With the user's uncommitted secrets back in it, or those would seem to be fixed.
  const tree = before.kind === 'change' ? await restoreUncommitted(worktree, context.folders, patch.commit) : undefined;
  const { narrowed } = before;
  const description = (narrowed?.whole ?? before.description).replace(/(, with the fix)?$/, ', with the fix');
  const paths = narrowed && (await widenToPatch(narrowed.paths, worktree, patch, context));
  const subject = await freezeCommits(base, patch.commit, description, context, { tree, paths });
  const preset = rules.preset ?? (await context.project.preset('code-review'));
  const input = { preset, route: { preset: preset.name, because: 'the run that was fixed' }, after: source, ...built };
  return planReview(COUNCIL, { request, subject, input, parent, prove: rules.prove !== undefined }, context);
}

/** A builder may edit any file, and all that it wrote is reviewed. */
async function widenToPatch(
  paths: string[],
  { start }: Worktree,
  { commit }: Patch,
  { folders }: RunContext,
): Promise<string[]> {
  const isWithin = createPathTest(paths);
  const edits = await compareTrees(openSnapshotObjects(folders), start, commit);
  return [...paths, ...edits.flatMap(({ path }) => (isWithin(path) ? [] : literalPath(path)))];
}
