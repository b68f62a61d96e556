import type { Answer } from '../../src/engine/answers/answer.ts';
import type { RunEvent } from '../../src/engine/events.ts';
import type { Rename } from '../../src/engine/member-names.ts';
import { realNamesOf, withRealNames } from '../../src/engine/member-names.ts';
import { Run } from '../../src/engine/run.ts';
import type { RunState } from '../../src/engine/state.ts';
import { type Turn, turnId } from '../../src/engine/state.ts';
import type { Finding } from '../../src/findings/finding.ts';
import { describeFailure, type Failure } from '../../src/seats/failure.ts';
import { chained, paragraphs } from '../text/layout.ts';
import { inline, markdownRows } from '../text/markdown.ts';
import { memo } from '../text/memo.ts';
import { gap, type Row, type Rows, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { type CheckedItem, itemRows, scoresRows } from './item-rows.ts';
import { LiveAnswer } from './live-answer.ts';
import { trailRows } from './trail-rows.ts';

const WRITING: Record<string, string> = {
  findings: 'listing findings',
  responses: 'responding',
  scores: 'scoring',
  recommendations: 'recommending',
};

const transcripts = new WeakMap<Run, Transcript>();

/** A run has one transcript, which follows it for as long as the run is kept. */
export function transcriptOf(run: Run): Transcript {
  const known = transcripts.get(run);
  if (known) return known;
  const transcript = new Transcript();
  run.subscribe((event) => transcript.follow(event));
  transcripts.set(run, transcript);
  return transcript;
}

/** Draws a run's turns: streaming, answered or failed. */
export class Transcript {
  readonly #live = new Map<string, LiveAnswer>();
  readonly #watched = new Set<string>();
  #rename: Rename = (text) => text;

  follow(event: RunEvent): void {
    if (!('turn' in event)) return;
    const id = turnId(event.turn);
    if (event.type !== 'progress' || event.progress.type === 'reset') this.#live.delete(id);
    else if (event.progress.type === 'text') this.#live.get(id)?.push(event.progress.text);
  }

  /** The run's findings lend their numbers and checked citations to a finished answer. */
  rows(turn: Turn, state: RunState, width: number): Rows {
    if (turn.failure) return failureRows(turn.failure, width);
    this.#rename = realNamesOf(state);
    if (turn.answer) {
      const answer = namedAnswer(turn.answer, this.#rename);
      return chained([summaryRows(answer, width), listsRows(answer, turn, state.findings, width)]);
    }
    this.#watched.add(turnId(turn));
    const trail = trailRows(turn, width);
    if (turn.raw !== '') return chained([trail, trail.length > 0 ? [[]] : [], this.#liveAnswer(turn).rows(width)]);
    return trail.length > 0 ? trail : [[span(`${this.activity(turn)}…`, 'muted', 'italic')]];
  }

  /** What a running turn is doing, in a few words. */
  activity(turn: Turn): string {
    if (turn.activity) return turn.activity;
    if (turn.raw === '') return turn.attempt > 1 ? 'trying again' : 'thinking';
    const { key } = this.#liveAnswer(turn);
    return key && Object.hasOwn(WRITING, key) ? (WRITING[key] as string) : 'writing';
  }

  /** Whether the turn has been on screen while it streamed. */
  watched(turn: Turn): boolean {
    return this.#watched.has(turnId(turn));
  }

  #liveAnswer(turn: Turn): LiveAnswer {
    let live = this.#live.get(turnId(turn));
    if (!live) {
      live = new LiveAnswer((text) => this.#rename(text));
      live.push(turn.raw);
      this.#live.set(turnId(turn), live);
    }
    return live;
  }
}

export function failureRows(failure: Failure, width: number): Row[] {
  return [
    ...wrap([span(describeFailure(failure), 'bad')], width, [span('✗ ', 'bad', 'bold')]),
    ...wrap(inline(failure.remedy), width, [gap(2)]),
  ];
}

const namedAnswer = memo(withRealNames<Answer>);

const summaryRows = memo((answer: Answer, width: number) => markdownRows(answer.summary, width));

const listsRows = memo((answer: Answer, turn: Turn, findings: readonly Finding[], width: number): Row[] => {
  const own = (by: { seat: string; round: number }): boolean => by.seat === turn.participant && by.round === turn.round;
  const raised = new Map<number, CheckedItem>();
  const responded = new Map<string, CheckedItem>();
  for (const { id, sources, responses } of findings) {
    for (const { index, evidence } of sources.filter((source) => own(source) && source.shard === turn.shard)) {
      raised.set(index, { id, evidence });
    }
    for (const { evidence } of responses.filter(own)) responded.set(id, { evidence });
  }
  const said = (label: string, text: string | null): Row[] =>
    text ? wrap([span(`${label}: `, 'muted'), ...inline(text, 'bold')], width) : [];
  const rows = paragraphs([
    ...answer.findings.map((claim, index) => itemRows('findings', claim, width, raised.get(index))),
    ...answer.responses.map((reply) => itemRows('responses', reply, width, responded.get(reply.finding))),
    ...(answer.recommendations ?? []).map((advice) => itemRows('recommendations', advice, width)),
    scoresRows(answer.scores, width),
    [
      ...said('Choice', answer.choice ?? null),
      ...said('Verdict', answer.verdict),
      ...said('Open question', answer.question),
    ],
  ]);
  return rows.length > 0 && answer.summary.trim() !== '' ? [[], ...rows] : rows;
});
