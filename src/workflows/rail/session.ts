import { messageOf } from '../../common/errors.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Desk } from '../../engine/desk.ts';
import type { Procedure } from '../../engine/procedure.ts';
import { ReviewSession } from '../../engine/review-session.ts';
import type { Run } from '../../engine/run.ts';
import type { Intent } from '../../engine/session.ts';
import type { StoredRun } from '../../engine/store/store.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { dropUnbackedOverride } from './amend.ts';
import { checkEntry } from './entry.ts';
import { labelRefusal, labelRun } from './label.ts';
import { disabledBecause } from './terms.ts';

interface Options {
  context: RunContext;
  desk: Desk;
  procedure: Procedure;
}

/** A review that enters the rail's ledger and takes labels. */
export class RailSession extends ReviewSession {
  readonly #context: RunContext;
  readonly #desk: Desk;

  constructor(stored: StoredRun, options: Options) {
    super(stored, { ...options, onDecided: (run) => enter(run, options.context) });
    this.#context = options.context;
    this.#desk = options.desk;
  }

  override refusal(intent: Intent): string | null {
    return intent.type === 'label' ? labelRefusal(this.run, intent.finding) : super.refusal(intent);
  }

  override async send(intent: Intent): Promise<void> {
    if (intent.type !== 'label') return super.send(intent);
    await labelRun(this.run, { ...intent, findings: [intent.finding] }, this.#context.folders);
  }

  /** Also lets go of the seats and the workspace, which a long-lived caller would otherwise keep. */
  override async close(): Promise<void> {
    await super.close();
    await Promise.all([this.#context.seatRegistry.close(), this.#desk.clear()]);
  }
}

async function enter(run: Run, { folders, world }: RunContext): Promise<void> {
  if (disabledBecause(run.state) !== null) return;
  dropUnbackedOverride(run);
  // The verdict stands even if it cannot be recorded.
  await appendAudit(folders, checkEntry(run.state), world).catch((error: unknown) =>
    run.emit({ type: 'notice', text: `The rail's queries will not count this check. ${messageOf(error)}` }),
  );
}
