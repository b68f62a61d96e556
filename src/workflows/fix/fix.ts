import { createWorktree } from '../../builders/create.ts';
import { restoreUncommitted } from '../../builders/masks/restore.ts';
import { removeWorktree } from '../../builders/remove.ts';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { SeatRef } from '../../config/config.ts';
import { answerForm } from '../../engine/answers/form.ts';
import { builderChecks, builderView, chooseBuilder, requireWrites, seatBuilder } from '../../engine/builder.ts';
import { BuilderRun } from '../../engine/builder-run.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { baseRules, type RunContext } from '../../engine/context.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import type { Intent, Session } from '../../engine/session.ts';
import type { RunState } from '../../engine/state.ts';
import { startRun } from '../../engine/store/store.ts';
import { onShutdown } from '../../process/shutdown.ts';
import { describeFailure } from '../../seats/failure.ts';
import type { Subject } from '../../subject/subject.ts';
import { type Patch, patchOf, worktreeName } from './patch.ts';

export interface FixOrder {
  /** The run whose findings are to be fixed. */
  source: Run;
  /** The findings, as a task for a coding agent. */
  brief: string;
  builder: SeatRef | null;
}

/** Convenes the council that reviews the builder's work. */
type Review = (subject: Subject) => Promise<Session>;

export async function startFix(order: FixOrder, context: RunContext, review: Review): Promise<Fix> {
  const { id, subject, rules, scripted } = order.source.state;
  if (!subject.snapshot || subject.kind === 'patch' || subject.kind === 'question') {
    throw new CouncilError(
      `Run ${id} did not review files of a repository, so a builder has nothing to edit.`,
      'Review a change or a file in the repository first.',
    );
  }
  const { folders, project, seatRegistry, world } = context;
  if (project.config.setup || project.config.done_when.length > 0) project.requireTrust({ commands: true });
  await requireWrites({ folders, world, run: id });
  const builder = seatBuilder(await chooseBuilder(order.builder, context), seatRegistry);
  const stored = await startRun(
    {
      kind: 'fix',
      request: `Fix the findings of run ${id}.`,
      subject,
      shards: [],
      rules: { ...rules, preset: null, route: null, ci: false },
      lineage: null,
      parent: id,
      scripted,
    },
    context,
  );
  return new Fix(new BuilderRun(stored, builder, context), order, context, review);
}

/** A builder's turn in its own worktree, then a council on the result. Work that was committed earlier is not done again. */
export class Fix implements Session {
  readonly run: Run;
  /** The council on the builder's work, once it sits. Null when the fix was interrupted first. */
  readonly review: Promise<{ session: Session; patch: Patch } | null>;
  readonly #building: BuilderRun;
  readonly #interrupt = new AbortController();
  readonly #ended: Promise<void>;
  readonly #forget = onShutdown(() => this.close());
  #council: Session | null = null;

  constructor(building: BuilderRun, order: FixOrder, context: RunContext, review: Review) {
    this.run = building.run;
    this.#building = building;
    this.review = this.#buildAndReview(order, context, review);
    this.#ended = this.#conclude();
  }

  refusal({ type }: Intent): string | null {
    if (type !== 'stop') return "A builder's run takes only a stop. The review of its work takes the rest.";
    return this.run.state.turns.at(-1)?.status === 'running' ? null : 'The builder is not working on anything.';
  }

  async send(intent: Intent): Promise<void> {
    const refusal = this.refusal(intent);
    if (refusal) throw new CouncilError(refusal, 'Wait for the review.');
    if (intent.type === 'stop') this.#building.panel.stop(intent.participant);
  }

  settled(): Promise<void> {
    return this.#ended;
  }

  async close(): Promise<void> {
    this.#interrupt.abort();
    await this.review.catch(() => {});
    await Promise.all([this.#council?.close(), this.#ended]);
  }

  async #buildAndReview(order: FixOrder, context: RunContext, review: Review): Fix['review'] {
    const { run } = this;
    const { signal } = this.#interrupt;
    const { folders, project, world } = context;
    const { id, subject } = order.source.state;
    run.emit({ type: 'stage-started', stage: { name: 'fix', round: 0 } });
    const worktree = await createWorktree({ name: worktreeName(id), subject, folders, project, signal });

    let patch = await patchOf(worktree, id, context);
    if (patch)
      run.emit({ type: 'notice', text: 'This patch was made earlier. Discard it to have the builder start again.' });
    else {
      const commands = builderChecks(await baseRules(context, subject, project.config.done_when));
      const view = { ...builderView(worktree, commands), brief: order.brief, lang: project.config.lang };
      const turn = { stage: 'fix', round: 0, worktree, commands, form: answerForm({}) };
      const built = await this.#building.ask(
        () => ({ ...turn, prompt: renderPrompt('fix', view, world), message: () => 'Fix review findings' }),
        signal,
      );
      if (signal.aborted) return null;
      if ('failure' in built) {
        const remedy =
          '`council fix` goes on with what it wrote so far; --builder names another seat, and --discard starts again.';
        throw new CouncilError(
          `${this.#building.builder.label} did not finish (${describeFailure(built.failure)}).`,
          remedy,
          EXIT.inconclusive,
        );
      }
      patch = await patchOf(worktree, id, context);
      if (!patch) {
        await removeWorktree(worktree);
        throw new CouncilError(
          `${this.#building.builder.label} changed nothing: ${oneLine(built.answer.summary, 600)}`,
          'Dismiss the findings if it is right, or try another --builder.',
          EXIT.fail,
        );
      }
    }
    run.emit({ type: 'stage-ended', findings: [] });
    // A change is reviewed again as a whole, so that its findings come out as fixed, open or new.
    const base = subject.kind === 'change' ? (subject.snapshot?.base ?? null) : worktree.start;
    // With the user's uncommitted secrets back in it, or those would seem to be fixed.
    const tree = subject.kind === 'change' ? await restoreUncommitted(worktree, folders, patch.commit) : undefined;
    const fixed = await freezeCommits(base, patch.commit, `${subject.description}, with the fix`, context, tree);
    if (signal.aborted) return null;
    this.#council = await review(fixed);
    return { session: this.#council, patch };
  }

  /** The fix is as good as the council says. Whoever awaits `review` hears of an error. */
  async #conclude(): Promise<void> {
    const reviewed = await this.review.catch(() => null);
    await Promise.allSettled([this.#building.panel.close(), reviewed?.session.settled()]);
    const council: RunState | undefined = reviewed?.session.run.state;
    if (council?.status === 'finished') {
      const facts = { review: council.id, commit: reviewed?.patch.commit };
      const reasons = council.decision?.reasons ?? [];
      this.run.emit({ type: 'decided', decision: { outcome: outcomeOf(council), reasons, card: null, facts } });
    }
    await this.#building.close(council?.status === 'finished' ? 'finished' : 'interrupted');
    this.#forget();
  }
}
