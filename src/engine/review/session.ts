import { CouncilError, EXIT, messageOf } from '../../common/errors.ts';
import { checkSandbox } from '../../proof/sandbox.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { RunContext } from '../context.ts';
import type { Session } from '../driver.ts';
import { Driver } from '../driver.ts';
import type { Intent } from '../intents.ts';
import { isTriage } from '../intents.ts';
import { ProofRunner } from '../proofs/proof-runner.ts';
import { findingsToProve } from '../proofs/requests.ts';
import { describeProofTools } from '../proofs/tools.ts';
import type { Run } from '../run.ts';
import type { StoredRun } from '../store/store.ts';
import { applyTriage } from '../triage/apply.ts';
import { inOrder } from '../triage/order.ts';
import { Agenda } from './agenda.ts';
import type { Procedure } from './kind.ts';
import { review } from './pipeline.ts';
import { refusalOf, unfinishedStage } from './refusals.ts';
import { StageRunner } from './stage-runner.ts';

/** Drives one review, and takes the user's intents on the way. */
export class ReviewSession extends Driver implements Session {
  readonly kind: string;
  readonly id: string;
  readonly run: Run;
  readonly isReopened: boolean;
  readonly #stored: StoredRun;
  readonly #procedure: Procedure;
  readonly #agenda: Agenda;
  #seats: StageRunner;

  constructor(procedure: Procedure, stored: StoredRun, context: RunContext, isReopened = false) {
    super(context);
    this.isReopened = isReopened;
    this.kind = procedure.name;
    this.id = stored.run.state.id;
    this.run = stored.run;
    this.#stored = stored;
    this.#procedure = procedure;
    this.#agenda = new Agenda(this.run, procedure);
    this.#seats = new StageRunner(this.run, procedure, context);
    this.tell({ type: 'run', run: this.run });
  }

  /** Proceeds, and asks again for every turn that did not finish. */
  resume(): this {
    const { participants, stages } = this.run.state;
    const open = stages.find(({ ended }) => !ended);
    for (const { id, replacedBy } of participants) {
      const stage = replacedBy === null ? unfinishedStage(this.run.state, id) : null;
      if (stage && (stage.name !== open?.name || stage.round !== open.round)) this.#agenda.addRetry(stage);
    }
    return this.proceed();
  }

  refusal(intent: Intent): string | null {
    if (intent.type === 'round' && !this.#procedure.extraRound) return 'Only a council takes another round.';
    if (intent.type === 'prove' && this.#procedure.skipsProofs)
      return `A ${this.kind} run takes no proofs. A council does.`;
    return refusalOf(this.run.state, intent, this.isWorking);
  }

  send(intent: Intent): Promise<void> {
    return withSecretsOf(this.run.state.subject, () => this.#take(intent));
  }

  async #take(intent: Intent): Promise<void> {
    // Triage is refused only once its turn has come, since what is queued before it may make it possible.
    if (isTriage(intent)) {
      const { folders } = this.context;
      return applyTriage(this.run, intent, { folders, decide: (state) => this.#procedure.decide(state) });
    }
    const refusal = this.refusal(intent);
    if (refusal) throw new CouncilError(refusal, `See the run with \`council show ${this.id}\`.`);
    if (intent.type === 'stop') this.#seats.turns.stop(intent.participant);
    else if (intent.type === 'retry') this.#retry(intent.participant);
    else if (intent.type === 'round') await this.#ask(intent.question, intent.finding);
    else await this.#prove(intent.findings);
  }

  protected async work(signal: AbortSignal): Promise<void> {
    const { run, context } = this;
    const proofs = new ProofRunner(run, context, signal);
    const open = { run, procedure: this.#procedure, agenda: this.#agenda, seats: this.#seats, proofs, context };
    try {
      await withSecretsOf(run.state.subject, () => review(open, signal));
    } catch (error) {
      await this.#seats.turns.close();
      this.#seats = new StageRunner(run, this.#procedure, context);
      const remedy = error instanceof CouncilError ? ` ${error.remedy}` : '';
      run.emit({ type: 'notice', text: `The review could not go on: ${messageOf(error)}${remedy}` });
      run.emit({ type: 'ended', how: 'interrupted' });
      throw error;
    } finally {
      await proofs.close();
    }
  }

  protected override hasMore(): boolean {
    return this.#agenda.hasCalls;
  }

  protected override async release(): Promise<void> {
    await this.#seats.turns.close();
    await inOrder(this.run, () => this.#stored.close());
  }

  async #ask(question: string, finding: string | null): Promise<void> {
    if (question.trim() === '')
      throw new CouncilError('The question is empty.', 'Say what the council should look at.');
    this.#agenda.addQuestion({ text: await maskSecrets(question.trim()), by: 'user', finding });
    this.proceed();
  }

  async #prove(named: string[]): Promise<void> {
    const { run, context } = this;
    if (context.project.config.setup) context.project.requireTrust({ commands: true });
    // No seat is paid for a script that could not run.
    const problem = await checkSandbox();
    if (problem) throw new CouncilError(`No proof can run here. ${problem.reason}`, problem.remedy, EXIT.inconclusive);
    const proofTools = await describeProofTools(context.folders);
    const { rules } = run.state;
    if (!rules.prove) run.emit({ type: 'amended', rules: { ...rules, prove: 'on_request', proofTools } });
    this.#agenda.addProofs(findingsToProve(run.state, named).map(({ id }) => id));
    this.proceed();
  }

  #retry(id: string): void {
    const stage = unfinishedStage(this.run.state, id);
    const participant = this.run.state.participants.find((one) => one.id === id);
    if (!stage || !participant) return;
    this.#seats.turns.revive(id);
    if (!this.#seats.recall(participant, stage)) this.#agenda.addRetry(stage);
    this.proceed();
  }
}
