import * as z from 'zod';
import { oneLine } from '../../common/text.ts';
import { answerForm } from '../../engine/answers/form.ts';
import { builderChecks, builderView } from '../../engine/builder.ts';
import { BuilderRun } from '../../engine/builder-run.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { reopenRun } from '../../engine/store/store.ts';
import { guidelinesView } from '../../subject/guidelines/guideline.ts';
import type { PairEvent } from './events.ts';
import { type PairTurn, SHARED_KEYS, seatFailed, type TurnEnd, takeAnswers, turnView, whisperProblem } from './turn.ts';

const FORM = answerForm(['verdict'], {
  items_done: z.array(z.int()),
  commit_subject: z.string().nullable(),
  ...SHARED_KEYS,
});

/** The implementer's one conversation, which lasts from turn to turn and is replayed after a crash. */
export class Implementer {
  #building: BuilderRun | null = null;

  async build(turn: PairTurn): Promise<TurnEnd> {
    this.#building ??= await openConversation(turn);
    await turn.begin(this.#building.run);
    return turn.signal.aborted ? { events: [] } : ask(turn, this.#building);
  }

  async close(how: 'finished' | 'interrupted'): Promise<void> {
    await this.#building?.close(how);
  }
}

async function openConversation({ context, state }: PairTurn): Promise<BuilderRun> {
  const { runs, participant, worktree } = state.seats.impl;
  if (runs[0] !== undefined) return new BuilderRun(reopenRun(runs[0], context), participant, context);
  const subject = await freezeCommits(worktree.start, worktree.start, "the implementer's turns", context);
  const { id: parent, task: request, rules } = state;
  return BuilderRun.start({ kind: 'pair', request, subject, rules, parent }, participant, context);
}

async function ask(turn: PairTurn, building: BuilderRun): Promise<TurnEnd> {
  const { state, signal } = turn;
  const { run } = building;
  const round = state.rounds.length + 1;
  const built = await building.ask(() => {
    const isBriefed = run.state.turns.some((one) => one.participant === building.builder.id && one.answer);
    const asked = run.state.turns.length;
    return {
      stage: 'implement',
      round,
      worktree: state.seats.impl.worktree,
      reviewer: state.seats.review.participant,
      form: FORM,
      commands: builderChecks(state.rules),
      prompt: promptOf(turn, round, isBriefed),
      check: (answer) =>
        whisperProblem(turn, answer, { isLast: saysFinal(answer), isFirstTry: run.state.turns.length === asked + 1 }),
      message: (answer) => oneLine(answer.commit_subject ?? state.task, 72),
    };
  }, signal);
  if ('failure' in built) return seatFailed(turn, building.builder, built.failure);

  const { answer, head: commit } = built;
  const replies = answer.acks.map(({ message, status, reason }) => `${message} ${status}. ${oneLine(reason)}`.trim());
  const text = [answer.summary, ...replies].join('\n');
  const events: PairEvent[] = [
    ...takeAnswers(turn, run, building.builder, [answer]),
    { type: 'reported', report: { commit, final: saysFinal(answer), itemsDone: answer.items_done } },
    { type: 'sent', message: { kind: 'milestone', from: 'impl', to: 'review', text, commit } },
  ];
  return { events };
}

function saysFinal({ verdict }: { verdict: string | null }): boolean {
  return verdict?.trim().toUpperCase() === 'FINAL';
}

function promptOf(turn: PairTurn, round: number, isBriefed: boolean): string {
  const { inputs, rules, seats, maxRounds, earlier } = turn.state;
  const view = {
    ...turnView(turn),
    ...builderView(seats.impl.worktree, builderChecks(rules)),
    isBriefed,
    inputs,
    guidelines: guidelinesView(rules.guidelines),
    round,
    maxRounds: Math.max(round, maxRounds),
    setback: seats.impl.error?.reason,
    earlier: earlier && {
      ...earlier,
      [earlier.work]: true,
      files: oneLine(earlier.files.join(', '), 2000),
      itemsDone: earlier.itemsDone.join(', '),
    },
  };
  return renderPrompt('pair-impl', view, turn.context.world);
}
