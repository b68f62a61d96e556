import { CouncilError } from '../common/errors.ts';
import { type ContextOptions, openContext, type RunContext } from '../engine/context.ts';
import { Driver, type Session } from '../engine/driver.ts';
import { type Intent, isTriage } from '../engine/intents.ts';
import { FROM_A_FILE } from '../engine/review/refusals.ts';
import type { Run } from '../engine/run.ts';
import { readRun, reopenRun, type StoredRun } from '../engine/store/store.ts';
import { applyTriage, triageRefusal } from '../engine/triage/apply.ts';
import { inOrder } from '../engine/triage/order.ts';
import { withSecretsOf } from '../subject/secrets/scope.ts';
import { loadWorkflow } from './registry.ts';
import { triageRuleOf } from './triage.ts';
import type { Workflow } from './workflow.ts';

/** A stored review of any workflow, to read and triage. No seat is asked until the user calls on one. */
export async function openReview(id: string, options: ContextOptions): Promise<Session> {
  const { kind, imported } = readRun(options.folders, id).state;
  const { reopen } = await loadWorkflow(kind);
  return reopen && !imported ? reopen(id, options) : TriageSession.open(id, await openContext(options));
}

/** A review whose seats cannot be called from here: a result from a file, or a part of a pair or a phase run. */
export class TriageSession extends Driver implements Session {
  readonly kind: string;
  readonly id: string;
  readonly run: Run;
  readonly #stored: StoredRun;
  readonly #rule: Workflow['triage'];

  private constructor(stored: StoredRun, rule: Workflow['triage'], context: RunContext) {
    super(context);
    this.run = stored.run;
    this.kind = this.run.state.kind;
    this.id = this.run.state.id;
    this.#stored = stored;
    this.#rule = rule;
  }

  static async open(id: string, context: RunContext): Promise<TriageSession> {
    const rule = await triageRuleOf(readRun(context.folders, id).state);
    return new TriageSession(reopenRun(id, context), rule, context);
  }

  refusal(intent: Intent): string | null {
    const { state } = this.run;
    if (!isTriage(intent)) return this.#whyNoSeats();
    if (!('refuse' in this.#rule)) return triageRefusal(state, intent);
    const { message, remedy } = this.#rule.refuse(state);
    return `${message} ${remedy}`;
  }

  async send(intent: Intent): Promise<void> {
    const { run, context } = this;
    const rule = this.#rule;
    if (!isTriage(intent)) throw new CouncilError(this.#whyNoSeats(), '');
    if ('refuse' in rule) throw rule.refuse(run.state);
    await withSecretsOf(run.state.subject, () =>
      applyTriage(run, intent, { folders: context.folders, decide: (state) => rule.decide(state) }),
    );
    await inOrder(run, async () => rule.onTriaged?.(run.state, context));
  }

  protected async work(): Promise<void> {}

  protected override release(): Promise<void> {
    return inOrder(this.run, () => this.#stored.close());
  }

  #whyNoSeats(): string {
    const { imported, parent } = this.run.state;
    return imported
      ? FROM_A_FILE
      : `Its seats belong to the run ${parent}. \`council resume ${parent}\` carries that on.`;
  }
}
