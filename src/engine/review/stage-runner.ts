import pLimit from 'p-limit';
import { scratchFolder } from '../../process/scratch.ts';
import type { Seat } from '../../seats/seat.ts';
import type { Workspace } from '../../subject/subject.ts';
import type { Answer } from '../answers/answer.ts';
import type { RunContext } from '../context.ts';
import type { Participant, Stage } from '../events.ts';
import { proofPartsOf, proofPrompt, withProofRequest } from '../proofs/prompts.ts';
import { asksOf } from '../proofs/requests.ts';
import { answeredTurns, chairmanOf, isWebRun, membersOf } from '../queries.ts';
import type { Run } from '../run.ts';
import { passRoleOn } from '../stand-in.ts';
import type { ConversationTerms } from '../turns/conversation-pool.ts';
import type { Question } from '../turns/turn-runner.ts';
import { TurnRunner } from '../turns/turn-runner.ts';
import type { Procedure, TurnContext } from './kind.ts';
import { formFor } from './kind.ts';

/** Asks the seats one stage at a time, in conversations that last from stage to stage. */
export class StageRunner {
  readonly turns: TurnRunner;
  readonly #run: Run;
  readonly #procedure: Procedure;
  readonly #context: RunContext;
  readonly #speaking = new Map<string, Promise<void>>();
  /** Two roles that are handed on at once would both go to the same stand-in. */
  readonly #inTurn = pLimit(1);
  #workspace: Workspace | null = null;
  #emptyFolder: string | undefined;
  #inStage = false;

  constructor(run: Run, procedure: Procedure, context: RunContext) {
    this.turns = new TurnRunner(run, context.seatRegistry, context.project.config, context.conversations);
    this.#run = run;
    this.#procedure = procedure;
    this.#context = context;
  }

  /** Null in a web run. It is made on first use, since triage and a reused result need none. */
  async workspace(): Promise<Workspace | null> {
    const { subject, rules } = this.#run.state;
    return isWebRun(rules.preset, subject) ? null : this.#context.workspaces.workspaceOf(subject);
  }

  /** Asks for every turn that the open stage lacks. An interruption ends the conversations. */
  async ask(stage: Stage, signal: AbortSignal): Promise<void> {
    this.#workspace = await this.workspace();
    if (signal.aborted) return;
    const { state } = this.#run;
    const interrupt = (): void => void this.turns.close();
    signal.addEventListener('abort', interrupt);
    this.#inStage = true;
    try {
      for (const speaker of this.#speakersOf(stage)) this.#call(speaker, stage);
      // The chairman's start-up hides behind the members' turns. In CI a clean change needs no chairman.
      const chairman = stage.round > 0 || !state.rules.ci ? chairmanOf(state) : null;
      if (chairman && this.#speaking.size > 0) this.turns.prepare(chairman, 0, this.#termsOf(chairman));
      while (this.#speaking.size > 0) await Promise.all(this.#speaking.values());
    } finally {
      this.#inStage = false;
      signal.removeEventListener('abort', interrupt);
    }
  }

  /** Asks a participant again within the open stage. False when that stage is over, or is not this one. */
  recall(participant: Participant, { name, round }: Stage): boolean {
    const stage = this.#run.state.stages.at(-1);
    if (!this.#inStage || stage?.name !== name || stage.round !== round) return false;
    this.#call(participant, stage);
    return true;
  }

  #speakersOf(stage: Stage): Participant[] {
    const { state } = this.#run;
    const speakers = this.#procedure.isChairmans?.(stage) ? [chairmanOf(state) ?? []].flat() : membersOf(state);
    return speakers.filter(({ id }) => stage.only?.includes(id) ?? true);
  }

  #call(participant: Participant, stage: Stage): void {
    const { id } = participant;
    const earlier = this.#speaking.get(id) ?? Promise.resolve();
    const speech = earlier
      .then(() => this.#speak(participant, stage))
      .finally(() => this.#speaking.get(id) === speech && this.#speaking.delete(id));
    this.#speaking.set(id, speech);
  }

  async #speak(participant: Participant, stage: Stage): Promise<void> {
    const run = this.#run;
    const { seatRegistry, project, world } = this.#context;
    const procedure = this.#procedure;
    const { contextTokens, readsFiles } = seatRegistry.seat(participant.seat);
    const seat = { contextTokens, readsFiles: readsFiles && !procedure.withholdsFiles?.(run.state, participant) };
    const isAnswered = (shard: number): boolean =>
      answeredTurns(run.state, stage.name).some(
        (turn) => turn.participant === participant.id && turn.round === stage.round && turn.shard === shard,
      );
    const shards = stage.asks
      ? [...new Set(asksOf(run.state, stage, participant.id).map(({ shard }) => shard))]
      : (procedure.shardsOf?.(run.state, stage, participant) ?? [...run.state.shards.keys()]);
    const results = await pLimit(project.config.concurrency).map(
      shards.filter((shard) => !isAnswered(shard)),
      (shard) => {
        const turn = { state: run.state, stage, participant, shard, seat, workspace: this.#workspace, world };
        const terms = this.#termsOf(participant);
        return this.turns.ask({
          participant,
          stage: stage.name,
          round: stage.round,
          shard,
          terms,
          schema: terms.form.schemaOf([...ownPartsOf(procedure, turn), ...proofPartsOf(turn)]),
          ...(stage.asks ? { prompt: proofPrompt(turn) } : questionOf(procedure, turn)),
        });
      },
    );
    const failed = results.find((result) => 'failure' in result);
    const successor = failed && (await this.#inTurn(() => passRoleOn(run, participant, failed.failure, seatRegistry)));
    if (successor) await this.#speak(successor, stage);
  }

  #termsOf(participant: Participant): ConversationTerms {
    const { seat, searches } = participant;
    const form = formFor(this.#procedure, participant, this.#run.state);
    if (this.#workspace && !this.#procedure.withholdsFiles?.(this.#run.state, participant)) {
      return readingTerms(form, this.#context.seatRegistry.seat(seat), this.#workspace);
    }
    this.#emptyFolder ??= scratchFolder('empty');
    return { form, folder: this.#emptyFolder, access: searches ? 'web' : 'none' };
  }
}

function ownPartsOf(procedure: Procedure, turn: TurnContext): readonly string[] {
  if (turn.stage.asks) return [];
  return procedure.partsOf?.(turn) ?? procedure.formOf(turn.participant, turn.state.subject).parts;
}

function questionOf(procedure: Procedure, turn: TurnContext): Pick<Question<Answer>, 'prompt' | 'examine' | 'check'> {
  return {
    prompt: withProofRequest(procedure.prompt(turn), turn),
    examine: (answer) => procedure.examine?.(answer, turn) ?? answer,
    check: (answer, isLastTry) => procedure.check?.(answer, turn, isLastTry) ?? null,
  };
}

export function readingTerms(
  form: ConversationTerms['form'],
  { readsFiles }: Seat,
  { folder, dependencies }: Workspace,
): ConversationTerms {
  return readsFiles ? { form, folder, access: 'read', dependencies } : { form, folder, access: 'none' };
}
