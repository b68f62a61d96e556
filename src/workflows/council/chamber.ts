import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Preset, Route } from '../../config/presets/preset.ts';
import { type ContextOptions, openContext, type RunContext } from '../../engine/context.ts';
import { Desk } from '../../engine/desk.ts';
import { openReview } from '../../engine/review.ts';
import { ReviewSession } from '../../engine/review-session.ts';
import type { Run } from '../../engine/run.ts';
import type { Session } from '../../engine/session.ts';
import { reopenRun, type StoredRun } from '../../engine/store/store.ts';
import { hasRuns, listRuns } from '../../record/runs.ts';
import type { RunSummary } from '../../record/summary.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { Selection, Subject } from '../../subject/subject.ts';
import { resolveGateTarget } from '../../subject/target.ts';
import type { Fix, FixOrder } from '../fix/fix.ts';
import { Anteroom } from './anteroom.ts';
import { Docket } from './docket.ts';
import type { Host, Outlook } from './host.ts';
import { type Manner, type Matter, type Plan, planCouncil } from './plan.ts';
import { councilProcedure } from './procedure.ts';
import { inheritedFindings, rememberRun } from './reuse.ts';

export interface ChamberOptions extends ContextOptions, Manner {
  /** Null leaves the subject to the preset. */
  selection?: Selection | null;
}

export async function openChamber(options: ChamberOptions): Promise<Chamber> {
  const { folders, ci = false, selection = null } = options;
  // A gate takes its rules from the base, so the base is found first.
  const target = ci
    ? await resolveGateTarget(selection ?? { kind: folders.repository ? 'branch' : 'question' }, folders)
    : null;
  const context = await openContext(target ? { ...options, revision: target.rulesRevision } : options);
  try {
    return new Chamber(context, await Docket.open(context, selection, ci, target), options);
  } catch (error) {
    await context.seatRegistry.close();
    throw error;
  }
}

/** Convenes councils for the room, the command line and MCP. One council sits at a time. */
export class Chamber implements Host {
  readonly scripted: boolean;
  readonly context: RunContext;
  readonly #docket: Docket;
  readonly #manner: Manner;
  readonly #desk: Desk;
  readonly #anteroom: Anteroom;
  /** The run of each matter that this chamber has heard, for switching back. */
  readonly #heard = new Map<string, string>();
  #session: ReviewSession | null = null;
  #fix: Fix | null = null;

  constructor(context: RunContext, docket: Docket, manner: Manner) {
    this.scripted = manner.scripted ?? false;
    this.context = context;
    this.#docket = docket;
    this.#manner = manner;
    this.#desk = new Desk(context.folders);
    this.#anteroom = new Anteroom(context, docket, this.#desk);
  }

  route(request: string, preset: string | null): Route {
    return this.#docket.route(request, preset);
  }

  presets(): Promise<Preset[]> {
    return this.#docket.presets();
  }

  prepare(request: string, preset: string | null): Promise<Outlook> {
    return this.#anteroom.prepare(request, preset, this.#session === null || this.#session.isClosed);
  }

  async plan(request: string, preset: string | null): Promise<Plan> {
    return planCouncil(await this.#docket.matterOf(request, preset), this.#manner, this.context);
  }

  async convene(request: string, preset: string | null): Promise<ReviewSession> {
    // Where no earlier run could be reused the members are sure to be needed, and they take longer to start than all else.
    const isSure = this.#manner.fresh || !hasRuns(this.context.folders);
    if (isSure) await this.#anteroom.warmMembers(this.route(request, preset));
    return this.#hear(await this.#docket.matterOf(request, preset));
  }

  async switchPreset(from: Session, name: string): Promise<ReviewSession> {
    const { request, subject } = from.run.state;
    const route = { ...this.route(request, name), because: 'your choice' };
    const matter = { request, subject, route, preset: this.#docket.presetOf(route) };
    const id = this.#heard.get(keyOf(matter));
    // A record that could not be written cannot be reopened, and then the matter is heard anew.
    const earlier = id === undefined ? null : await this.open(id).catch(() => null);
    if (earlier && earlier.run.state.status !== 'finished') earlier.resume();
    return earlier ?? this.#hear(matter);
  }

  async fix(order: FixOrder): Promise<Fix> {
    const { startFix } = await import('../fix/fix.ts');
    const { request, rules } = order.source.state;
    const route = { preset: rules.preset?.name ?? 'code-review', because: 'the run that was fixed' };
    const preset = rules.preset ?? this.#docket.presetOf(route);
    this.#fix = await withSecretsOf(order.source.state.subject, () =>
      startFix(order, this.context, (subject) =>
        this.#hear({ request, route, preset, subject }, { after: order.source }),
      ),
    );
    return this.#fix;
  }

  async recent(limit: number): Promise<RunSummary[]> {
    return listRuns(this.context.folders, { limit, kind: 'council' });
  }

  async open(run: string | null): Promise<ReviewSession> {
    if (this.#session?.run.state.id === run) {
      if (!this.#session.isClosed) return this.#session;
      await this.#adjourn();
    }
    return this.#seat(await reopenRun(run, this.context));
  }

  async close(): Promise<void> {
    await Promise.all([this.#fix?.close(), this.#session?.close(), this.context.seatRegistry.close()]);
    await this.#desk.clear();
  }

  async #hear(matter: Matter, manner = this.#manner): Promise<ReviewSession> {
    const plan = await withSecretsOf(matter.subject, () => planCouncil(matter, manner, this.context));
    // The sitting council may be reading the workspace that the new one is about to change.
    await this.#adjourn();
    const inherited = inheritedFindings(plan.start, plan.earlier, this.#desk);
    const session = await this.#seat(await openReview({ ...plan, inherited }, this.context));
    session.proceed();
    return session;
  }

  async #seat(stored: StoredRun): Promise<ReviewSession> {
    const { state } = stored.run;
    const { preset } = state.rules;
    if (!preset) {
      await stored.close();
      throw new CouncilError(
        `Run ${state.id} is a ${state.kind} run, not a council.`,
        'Name a council; `council runs` lists them.',
      );
    }
    await this.#adjourn();
    const onDecided = (run: Run): Promise<void> => rememberRun(run, this.context);
    this.#session = new ReviewSession(stored, {
      context: this.context,
      desk: this.#desk,
      spares: this.#anteroom.spares,
      procedure: councilProcedure(preset),
      onDecided,
    });
    this.#heard.set(keyOf({ ...state, preset }), state.id);
    return this.#session;
  }

  async #adjourn(): Promise<void> {
    const session = this.#session;
    this.#session = null;
    await session?.close();
  }
}

function keyOf({ request, subject, preset }: { request: string; subject: Subject; preset: Preset }): string {
  return digest([request, subject.id, preset]);
}
