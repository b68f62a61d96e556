import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Preset, Route } from '../../config/presets/preset.ts';
import { type ContextOptions, openContext, type RunContext } from '../../engine/context.ts';
import type { Session } from '../../engine/driver.ts';
import type { ReviewPlan } from '../../engine/review/plan.ts';
import { planReview } from '../../engine/review/plan.ts';
import { refuseImported } from '../../engine/review/refusals.ts';
import { reopenReview, startReview } from '../../engine/review/runner.ts';
import { ReviewSession } from '../../engine/review/session.ts';
import { readRun } from '../../engine/store/store.ts';
import type { RecentCommit } from '../../git/recent-commits.ts';
import { recentCommits } from '../../git/recent-commits.ts';
import { explainNoRepository } from '../../git/repository.ts';
import { hasRuns, listRuns } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import type { Selection, Subject } from '../../subject/subject.ts';
import { resolveGateTarget } from '../../subject/target.ts';
import type { Fix } from '../fix/fix.ts';
import type { FixOrder } from '../fix/start.ts';
import { startFix } from '../fix/start.ts';
import { TriageSession } from '../open.ts';
import { pickRun, reviewOfRun } from '../stored-runs.ts';
import { COUNCIL } from './kind.ts';
import { prewarm } from './prewarmer.ts';
import type { ResolvedRequest } from './request-resolver.ts';
import { RequestResolver } from './request-resolver.ts';
import type { Preview, RoomApi } from './room-api.ts';
import { warmCouncil } from './roster.ts';
import { chooseSubject } from './words/subject-words.ts';

export interface CouncilOptions {
  /** Null leaves the subject to the preset. */
  selection?: Selection | null;
  ci?: boolean;
  /** For a gate, whose rules come from the base of the change that the words may name. */
  request?: string;
  /** Ask again even where an earlier run could serve. */
  fresh?: boolean;
  acceptNewWaivers?: boolean;
}

export async function openCouncils(options: ContextOptions & CouncilOptions): Promise<Councils> {
  const { folders, ci = false, selection = null, request = '' } = options;
  // A gate takes its rules from the base, so the base is found first.
  const target = ci
    ? await resolveGateTarget(
        chooseSubject(request, selection, folders).selection ?? { kind: folders.repository ? 'branch' : 'question' },
        folders,
      )
    : null;
  const context = await openContext(target ? { ...options, revision: target.rulesRevision } : options);
  return new Councils(context, await RequestResolver.open(context, selection, ci, target), options);
}

/** A stored council, to put a question to. Null is the latest. */
export async function reopenCouncil(idOrPrefix: string | null, options: ContextOptions): Promise<ReviewSession> {
  const { folders } = options;
  const run = pickRun(folders, idOrPrefix, ({ kind }) => kind === COUNCIL.name);
  const review = pickRun(folders, await reviewOfRun(folders, run));
  if (review.kind === COUNCIL.name) return reopenReview(COUNCIL, review.id, options);
  throw new CouncilError(
    `Run ${run.id} is a ${run.kind} run, and only a council takes a question.`,
    'Put it to a new one: `council "your question"`.',
  );
}

/** Convenes councils for the room, the command line and MCP. One council sits at a time. */
export class Councils implements RoomApi {
  readonly scripted: boolean;
  readonly context: RunContext;
  readonly #resolver: RequestResolver;
  readonly #options: CouncilOptions;
  /** The run of each request that has had one here, for switching back. */
  readonly #runs = new Map<string, string>();
  #session: Session | null = null;

  constructor(context: RunContext, resolver: RequestResolver, options: CouncilOptions) {
    this.scripted = context.scripted;
    this.context = context;
    this.#resolver = resolver;
    this.#options = options;
  }

  /** Lets the room go on from a council that was opened without it. */
  static async around(session: ReviewSession): Promise<Councils> {
    const { context } = session;
    const councils = new Councils(context, await RequestResolver.open(context, null, false, null), {});
    councils.#take(session);
    return councils;
  }

  route(request: string, preset: string | null, subject: Selection | null = null): Route {
    return this.#resolver.about(subject).route(request, preset);
  }

  presets(): Promise<Preset[]> {
    return this.#resolver.presets();
  }

  async commits(limit: number): Promise<RecentCommit[]> {
    const { repository, cwd } = this.context.folders;
    if (!repository) throw await explainNoRepository(cwd);
    return recentCommits(repository, limit);
  }

  prepare(request: string, preset: string | null, subject: Selection | null = null): Promise<Preview> {
    const isIdle = this.#session === null || this.#session.isClosed;
    return prewarm({ request, preset, isIdle }, this.#resolver.about(subject), this.context);
  }

  async plan(request: string, preset: string | null, subject: Selection | null = null): Promise<ReviewPlan> {
    return this.#plan(await this.#resolver.about(subject).resolve(request, preset));
  }

  async convene(request: string, preset: string | null, subject: Selection | null = null): Promise<ReviewSession> {
    // Where no earlier run could be reused the members are sure to be needed, and they take longer to start than all else.
    if (this.#options.fresh || !hasRuns(this.context.folders)) {
      await warmCouncil(this.#resolver.presetOf(this.route(request, preset, subject)), this.context);
    }
    return this.#start(await this.plan(request, preset, subject));
  }

  async switchPreset(from: Session, name: string): Promise<ReviewSession> {
    refuseImported(from.run.state);
    const { request, subject } = from.run.state;
    const route = { ...this.route(request, name), because: 'your choice' };
    const preset = this.#resolver.presetOf(route);
    const id = this.#runs.get(keyOf(request, subject, preset));
    // A record that could not be written cannot be reopened, and then the council sits anew.
    const earlier = id === undefined ? null : await this.#reopen(id).catch(() => null);
    if (earlier && earlier.run.state.status !== 'finished') earlier.resume();
    return earlier ?? this.#start(await this.#plan({ request, subject, route, preset }));
  }

  fix(order: FixOrder): Promise<Fix> {
    return startFix(order, this.context, { start: (plan) => this.#start(plan), open: (id) => this.#reopen(id) });
  }

  async recent(limit: number): Promise<RunSummary[]> {
    return listRuns(this.context.folders, ({ kind }) => kind === COUNCIL.name, limit);
  }

  async open(run: string): Promise<Session> {
    if (this.#session?.id === run && !this.#session.isClosed) return this.#session;
    if (!readRun(this.context.folders, run).state.imported) return this.#reopen(run);
    await this.#session?.close();
    this.#session = await TriageSession.open(run, this.context);
    return this.#session;
  }

  close(): Promise<void> {
    return this.context.lifetime.end();
  }

  async #reopen(run: string): Promise<ReviewSession> {
    const sitting = this.#session;
    if (sitting?.id === run) {
      if (sitting instanceof ReviewSession && !sitting.isClosed) return sitting;
      await sitting.close();
    }
    const session = await reopenReview(COUNCIL, run, this.context);
    await sitting?.close();
    return this.#take(session);
  }

  #plan({ request, subject, ...input }: ResolvedRequest): Promise<ReviewPlan> {
    const { ci, acceptNewWaivers, fresh } = this.#options;
    return planReview(COUNCIL, { request, subject, input: { ...input, fresh }, ci, acceptNewWaivers }, this.context);
  }

  async #start(plan: ReviewPlan): Promise<ReviewSession> {
    // The sitting council may be reading the workspace that the new one is about to change.
    await this.#session?.close();
    return this.#take(await startReview(plan, this.context));
  }

  #take(session: ReviewSession): ReviewSession {
    const { request, subject, rules } = session.run.state;
    this.#runs.set(keyOf(request, subject, rules.preset), session.id);
    this.#session = session;
    return session;
  }
}

function keyOf(request: string, subject: Subject, preset: Preset | null): string {
  return digest([request, subject.id, preset]);
}
