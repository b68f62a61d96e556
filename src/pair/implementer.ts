import * as z from 'zod';
import { oneLine } from '../common/text.ts';
import { answerForm } from '../engine/answer-form.ts';
import { askBuilder, builderView } from '../engine/builder.ts';
import { freezeCommits } from '../engine/commit-subject.ts';
import type { Participant } from '../engine/events.ts';
import { Panel } from '../engine/panel.ts';
import { renderPrompt } from '../engine/prompt.ts';
import type { Run } from '../engine/run.ts';
import { findStandIn, replaceParticipant } from '../engine/seating.ts';
import { reopenRun, type StoredRun, startRun } from '../engine/store.ts';
import type { PairEvent } from './events.ts';
import { SHARED_KEYS, seatFailed, type Turn, type TurnEnd, takeAnswers, turnView, whisperProblem } from './turn.ts';

const FORM = answerForm({ items_done: z.array(z.int()), commit_subject: z.string().nullable(), ...SHARED_KEYS });

/** The implementer's one conversation, which lasts from turn to turn and is replayed after a crash. */
export class Implementer {
  #open: { stored: StoredRun; panel: Panel } | null = null;

  async build(turn: Turn): Promise<TurnEnd> {
    this.#open ??= await openConversation(turn);
    const { stored, panel } = this.#open;
    await turn.begin(stored.run);
    if (turn.signal.aborted) return { events: [] };
    turn.signal.addEventListener('abort', () => void panel.close());
    return ask(turn, stored.run, panel, turn.state.seats.impl.participant);
  }

  async close(how: 'finished' | 'interrupted'): Promise<void> {
    if (!this.#open) return;
    const { stored, panel } = this.#open;
    await panel.close();
    const reasons = [
      `These are an implementer's turns. \`council pair list --run-id ${stored.run.state.parent}\` has the verdict.`,
    ];
    stored.run.emit({ type: 'decided', decision: { outcome: 'inconclusive', reasons, card: null, facts: {} } });
    stored.run.emit({ type: 'ended', how });
    await stored.close();
  }
}

async function openConversation({ venue, state }: Turn): Promise<{ stored: StoredRun; panel: Panel }> {
  const { runs, participant, worktree } = state.seats.impl;
  const begin = async (): Promise<StoredRun> => {
    const subject = await freezeCommits(worktree.start, worktree.start, "the implementer's turns", venue);
    const { id: parent, task: request, rules } = state;
    return startRun(
      { kind: 'pair', request, subject, shards: [], rules, lineage: null, parent, scripted: false },
      venue,
    );
  };
  const stored = runs[0] === undefined ? await begin() : await reopenRun(runs[0], venue);
  stored.run.emit({ type: 'seated', participants: [participant] });
  return { stored, panel: new Panel(stored.run, venue.bench, venue.project.config) };
}

async function ask(turn: Turn, run: Run, panel: Panel, participant: Participant): Promise<TurnEnd> {
  const { venue, state } = turn;
  const round = state.rounds.length + 1;
  const isBriefed = run.state.turns.some((one) => one.participant === participant.id && one.answer);
  const asked = run.state.turns.length;
  const built = await askBuilder(
    panel,
    {
      participant,
      stage: 'implement',
      round,
      worktree: state.seats.impl.worktree,
      form: FORM,
      commands: state.rules.doneWhen,
      prompt: promptOf(turn, round, isBriefed),
      check: (answer) =>
        whisperProblem(turn, answer, { isLast: saysFinal(answer), isFirstTry: run.state.turns.length === asked + 1 }),
      message: (answer) => oneLine(answer.commit_subject ?? state.task, 72),
    },
    { ...venue, run: state.id },
  );
  if ('failure' in built) {
    const standIn = await findStandIn(run.state, participant, venue.bench);
    if (!standIn || !venue.bench.seat(standIn.seat).builds) return seatFailed(turn, participant, built.failure);
    return ask(turn, run, panel, replaceParticipant(run, participant, standIn, venue.bench));
  }

  const { answer, head: commit } = built;
  const replies = answer.acks.map(({ message, status, reason }) => `${message} ${status}. ${oneLine(reason)}`.trim());
  const text = [answer.summary, ...replies].join('\n');
  const events: PairEvent[] = [
    ...takeAnswers(turn, run, participant, [answer]),
    { type: 'reported', report: { commit, final: saysFinal(answer), itemsDone: answer.items_done } },
    { type: 'sent', message: { kind: 'milestone', from: 'impl', to: 'review', text, commit } },
  ];
  return { events };
}

function saysFinal({ verdict }: { verdict: string | null }): boolean {
  return verdict?.trim().toUpperCase() === 'FINAL';
}

function promptOf(turn: Turn, round: number, isBriefed: boolean): string {
  const { inputs, rules, seats, maxRounds, earlier } = turn.state;
  const view = {
    ...turnView(turn),
    ...builderView(seats.impl.worktree, rules.doneWhen),
    isBriefed,
    inputs,
    guidelines: rules.guidelines,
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
  return renderPrompt('pair-impl', view, turn.venue.world);
}
