import pLimit from 'p-limit';
import type { Preset } from '../config/preset.ts';
import { changedFindings } from '../engine/changed-findings.ts';
import type { Terms } from '../engine/conversations.ts';
import type { Participant, Stage } from '../engine/events.ts';
import { waiversOf } from '../engine/floor.ts';
import { Panel } from '../engine/panel.ts';
import { chairmanOf } from '../engine/queries.ts';
import type { Run } from '../engine/run.ts';
import type { Venue } from '../engine/venue.ts';
import { type Checker, createChecker } from '../findings/evidence.ts';
import { scratchFolder } from '../process/scratch.ts';
import type { Workspace } from '../subject/subject.ts';
import { openShards, speakersOf } from './agenda.ts';
import { synthesisPrompt } from './chairman-prompt.ts';
import { CHAIRMAN_FORM, MEMBER_FORM, missingFrom } from './forms.ts';
import { type Occasion, opinionPrompt, rebuttalPrompt } from './member-prompts.ts';
import { takeMinutes } from './minutes.ts';
import { passRoleOn } from './succession.ts';

const PROMPTS: Record<string, (occasion: Occasion) => string> = {
  rebuttal: rebuttalPrompt,
  synthesis: synthesisPrompt,
};
const NO_FILES = { read: (): null => null, paths: (): string[] => [] };

/** The seats at their table: holds one stage at a time, in conversations that last from stage to stage. */
export class Sitting {
  readonly panel: Panel;
  readonly #run: Run;
  readonly #venue: Venue;
  readonly #preset: Preset;
  readonly #workspace: Workspace | null;
  readonly #checker: Checker;
  readonly #speaking = new Map<string, Promise<void>>();
  #emptyFolder: string | undefined;
  #inStage = false;

  constructor(run: Run, venue: Venue, preset: Preset, workspace: Workspace | null) {
    this.panel = new Panel(run, venue.bench, venue.project.config);
    this.#run = run;
    this.#venue = venue;
    this.#preset = preset;
    this.#workspace = workspace;
    this.#checker = createChecker(run.state.subject, workspace ?? NO_FILES);
  }

  /** Asks for every turn that the open stage lacks, then checks and merges the answers. An interrupted stage stays open. */
  async hold(stage: Stage, signal: AbortSignal): Promise<void> {
    const run = this.#run;
    this.#inStage = true;
    for (const speaker of speakersOf(run.state, stage)) this.#call(speaker, stage);
    // The chairman's start-up hides behind the members' turns. In CI a clean change needs no chairman.
    const chairman = stage.name === 'rebuttal' || !run.state.rules.ci ? chairmanOf(run.state) : null;
    if (chairman && this.#speaking.size > 0) this.panel.prepare(chairman, 0, this.#termsOf(chairman));

    const [waivers] = await Promise.all([waiversOf(run.state, this.#venue), this.#silence()]);
    if (signal.aborted) return;
    run.emit({
      type: 'stage-ended',
      findings: changedFindings(run.state, takeMinutes(run.state, this.#checker), waivers),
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
    const { bench, project, world } = this.#venue;
    const seat = bench.seat(participant.seat);
    const results = await pLimit(project.config.concurrency).map(openShards(run.state, stage, participant), (shard) => {
      const occasion = { state: run.state, stage, participant, shard, seat, workspace: this.#workspace, world };
      return this.panel.ask({
        participant,
        stage: stage.name,
        round: stage.round,
        shard,
        terms: this.#termsOf(participant),
        prompt: (PROMPTS[stage.name] ?? opinionPrompt)(occasion),
        check: (answer) => missingFrom(answer, stage.name, this.#preset),
      });
    });
    const failed = results.find((result) => 'failure' in result);
    const successor = failed && (await passRoleOn(run, participant, failed.failure, bench));
    if (successor) await this.#speak(successor, stage);
  }

  #termsOf({ role, seat, searches }: Participant): Terms {
    const form = role === 'chairman' ? CHAIRMAN_FORM : MEMBER_FORM;
    if (this.#workspace) {
      return {
        form,
        folder: this.#workspace.folder,
        access: this.#venue.bench.seat(seat).readsFiles ? 'read' : 'none',
      };
    }
    this.#emptyFolder ??= scratchFolder('empty');
    return { form, folder: this.#emptyFolder, access: searches ? 'web' : 'none' };
  }
}
