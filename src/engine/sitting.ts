import pLimit from 'p-limit';
import { createMaskedChecker } from '../findings/evidence/masked-checker.ts';
import { scratchFolder } from '../process/scratch.ts';
import type { Seat } from '../seats/seat.ts';
import type { Workspace } from '../subject/subject.ts';
import { changedFindings } from './changed-findings.ts';
import type { RunContext } from './context.ts';
import type { Participant, Stage } from './events.ts';
import { waiversOf } from './floor.ts';
import { citationsOf, mergeStageAnswers } from './merge-answers.ts';
import type { Procedure } from './procedure.ts';
import { answeredTurns, chairmanOf, membersOf } from './queries.ts';
import type { Run } from './run.ts';
import { passRoleOn } from './stand-in.ts';
import type { RunState } from './state.ts';
import { Panel } from './turns/panel.ts';
import type { Spares, Terms } from './turns/spares.ts';

const NO_FILES = { read: (): null => null, paths: (): string[] => [] };

/** The seats at their table: holds one stage at a time, in conversations that last from stage to stage. */
export class Sitting {
  readonly panel: Panel;
  readonly #run: Run;
  readonly #context: RunContext;
  readonly #procedure: Procedure;
  readonly #workspace: Workspace | null;
  readonly #speaking = new Map<string, Promise<void>>();
  #emptyFolder: string | undefined;
  #inStage = false;

  constructor(run: Run, context: RunContext, procedure: Procedure, workspace: Workspace | null, spares?: Spares) {
    this.panel = new Panel(run, context.seatRegistry, context.project.config, spares);
    this.#run = run;
    this.#context = context;
    this.#procedure = procedure;
    this.#workspace = workspace;
  }

  /** Asks for every turn that the open stage lacks, then checks and merges the answers. An interrupted stage stays open. */
  async hold(stage: Stage, signal: AbortSignal): Promise<void> {
    const run = this.#run;
    this.#inStage = true;
    for (const speaker of speakersOf(run.state, stage)) this.#call(speaker, stage);
    // The chairman's start-up hides behind the members' turns. In CI a clean change needs no chairman.
    const chairman = stage.round > 0 || !run.state.rules.ci ? chairmanOf(run.state) : null;
    if (chairman && this.#speaking.size > 0) this.panel.prepare(chairman, 0, this.#termsOf(chairman));

    const [waivers] = await Promise.all([waiversOf(run.state, this.#context), this.#silence()]);
    const checker = await createMaskedChecker(run.state.subject, this.#workspace ?? NO_FILES, citationsOf(run.state));
    if (signal.aborted) return;
    run.emit({
      type: 'stage-ended',
      findings: changedFindings(run.state, mergeStageAnswers(run.state, checker), waivers),
    });
  }

  /** Asks a participant again within the open stage. False when that stage is over, or is not this one. */
  recall(participant: Participant, { name, round }: Stage): boolean {
    const stage = this.#run.state.stages.at(-1);
    if (!this.#inStage || stage?.name !== name || stage.round !== round) return false;
    this.#call(participant, stage);
    return true;
  }

  #call(participant: Participant, stage: Stage): void {
    const { id } = participant;
    const earlier = this.#speaking.get(id) ?? Promise.resolve();
    const speech = earlier
      .then(() => this.#speak(participant, stage))
      .finally(() => this.#speaking.get(id) === speech && this.#speaking.delete(id));
    this.#speaking.set(id, speech);
  }

  async #silence(): Promise<void> {
    while (this.#speaking.size > 0) await Promise.all(this.#speaking.values());
    this.#inStage = false;
  }

  async #speak(participant: Participant, stage: Stage): Promise<void> {
    const run = this.#run;
    const { seatRegistry, project, world } = this.#context;
    const seat = seatRegistry.seat(participant.seat);
    const procedure = this.#procedure;
    const isAnswered = (shard: number): boolean =>
      answeredTurns(run.state, stage.name).some(
        (turn) => turn.participant === participant.id && turn.round === stage.round && turn.shard === shard,
      );
    const shards = procedure.shardsOf?.(run.state, stage, participant) ?? [...run.state.shards.keys()];
    const results = await pLimit(project.config.concurrency).map(
      shards.filter((shard) => !isAnswered(shard)),
      (shard) => {
        const turnContext = { state: run.state, stage, participant, shard, seat, workspace: this.#workspace, world };
        return this.panel.ask({
          participant,
          stage: stage.name,
          round: stage.round,
          shard,
          terms: this.#termsOf(participant),
          prompt: procedure.prompt(turnContext),
          examine: (answer) => procedure.examine?.(answer, turnContext) ?? answer,
          check: (answer, isLastTry) => procedure.check?.(answer, turnContext, isLastTry) ?? null,
        });
      },
    );
    const failed = results.find((result) => 'failure' in result);
    const successor = failed && (await passRoleOn(run, participant, failed.failure, seatRegistry));
    if (successor) await this.#speak(successor, stage);
  }

  #termsOf(participant: Participant): Terms {
    const { seat, searches } = participant;
    const form = this.#procedure.formOf(participant);
    if (this.#workspace && !this.#procedure.withholdsFiles?.(this.#run.state, participant)) {
      return readingTerms(form, this.#context.seatRegistry.seat(seat), this.#workspace);
    }
    this.#emptyFolder ??= scratchFolder('empty');
    return { form, folder: this.#emptyFolder, access: searches ? 'web' : 'none' };
  }
}

export function readingTerms(form: Terms['form'], { readsFiles }: Seat, { folder }: Workspace): Terms {
  return { form, folder, access: readsFiles ? 'read' : 'none' };
}

function speakersOf(state: RunState, { name, only }: Stage): Participant[] {
  const speakers = name === 'synthesis' ? [chairmanOf(state) ?? []].flat() : membersOf(state);
  return only ? speakers.filter(({ id }) => only.includes(id)) : speakers;
}
