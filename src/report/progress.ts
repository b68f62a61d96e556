import { count, oneLine } from '../common/text.ts';
import type { News } from '../engine/driver.ts';
import type { RunEvent, Stage, TurnKey } from '../engine/events.ts';
import { labelOf, membersOf, turnsOf } from '../engine/queries.ts';
import type { Run } from '../engine/run.ts';
import type { Turn } from '../engine/state.ts';
import { type RunState, turnId, workTime } from '../engine/state.ts';
import { describeFailure } from '../seats/failure.ts';
import { disarm, linesText } from './inert.ts';
import { bar, lookOf, type Paint, painter } from './paint.ts';
import { resultOf } from './result/result.ts';
import { describeWait, dotted, duration, SCRIPTED, subjectLine } from './words/run.ts';

export interface ProgressStream {
  write(text: string): unknown;
  isTTY?: boolean;
}

const STAGE_NAMES: Record<string, string> = { opinion: 'Opinions', rebuttal: 'Cross-review', synthesis: 'Synthesis' };
const MANY_SHARDS = 3;
const PATIENCE_MS = 30_000;

/** Prints a driver's news, and the steps of the run that it named last. `stop` ends that. */
export function newsPrinter(stream: ProgressStream): { tell: (news: News) => void; stop: () => void } {
  let unfollow = (): void => {};
  return {
    tell(news) {
      if (news.type === 'line') stream.write(linesText([news.text]));
      if (news.type !== 'run') return;
      unfollow();
      unfollow = printProgress(news.run, stream);
    },
    stop: () => unfollow(),
  };
}

/** Prints a short line for each step of the run. Returns a function that stops. */
export function printProgress(run: Run, stream: ProgressStream): () => void {
  const paint = painter(lookOf(stream));
  let barShown = false;
  let tenths = 0;
  const write = (text: string, isBar = false): void => {
    stream.write(`${barShown ? '\r\u001b[K' : ''}${disarm(text)}${isBar && stream.isTTY ? '' : '\n'}`);
    barShown = isBar && stream.isTTY === true;
    patience.refresh();
  };
  const patience = setInterval(() => {
    const waiting = run.state.turns.filter(({ status }) => status === 'running');
    const names = new Set(waiting.map((turn) => describeTurn(run, turn)));
    for (const { title, result } of run.state.proofTasks) if (result === null) names.add(`the proof of ${title}`);
    const time = duration(workTime(run.state, run.world.now()));
    if (names.size > 0) write(paint(`  … waiting for ${oneLine([...names].join(', '), 160)} · ${time}`, 'dim'));
  }, PATIENCE_MS).unref();

  const waits = waitPrinter(run, stream, (text, isLive) => write(text && paint(`  … ${text}`, 'dim'), isLive));
  for (const line of openingLines(run.state)) write(paint(oneLine(line), 'dim'));
  const current = run.state.stages.at(-1);
  if (current && !current.ended) write(paint(stageTitle(current), 'bold'));
  const unsubscribe = run.subscribe((event, state) => {
    if (event.type === 'progress' && event.progress.type === 'waiting') waits.show(event.turn);
    // The turns that a reused run copies took place before it began.
    if (event.type === 'progress' || event.at < state.startedAt) return;
    if (event.type === 'turn-answered' && event.turn.round === 0 && state.shards.length >= MANY_SHARDS) {
      const { done, due } = shardProgress(state);
      const reached = Math.floor((10 * done) / due);
      if (stream.isTTY || reached > tenths) write(`  ${bar(done / due, 20)} ${done}/${due}`, done < due);
      tenths = reached;
    } else for (const line of linesOf(event, state, paint)) write(line);
  });
  return () => {
    unsubscribe();
    clearInterval(patience);
    waits.stop();
    if (barShown) stream.write('\n');
    barShown = false;
  };
}

/** Tells of each wait as it begins, and of a seat's queue once a stage. A terminal gets a countdown on one line. */
function waitPrinter(
  run: Run,
  { isTTY }: ProgressStream,
  write: (text: string, isLive: boolean) => void,
): { show: (turn: TurnKey) => void; stop: () => void } {
  const queued = new Set<string>();
  let ticker: NodeJS.Timeout | undefined;
  const countDown = (): void => {
    clearTimeout(ticker);
    const retrying = run.state.turns.filter(({ wait }) => wait?.why === 'retry');
    write(oneLine([...new Set(retrying.map((turn) => describeTurn(run, turn)))].join(', '), 70), true);
    ticker = retrying.length > 0 ? setTimeout(countDown, 1000).unref() : undefined;
  };
  return {
    show(key) {
      const turn = run.state.turns.findLast((one) => turnId(one) === turnId(key));
      const place = `${key.participant}/${key.stage}`;
      if (turn?.wait?.why === 'queued') {
        if (!queued.has(place)) write(describeTurn(run, turn), false);
        queued.add(place);
      } else if (isTTY && (turn?.wait || ticker)) countDown();
      else if (turn?.wait) write(describeTurn(run, turn), false);
    },
    stop: () => clearTimeout(ticker),
  };
}

function describeTurn({ state, world }: Run, turn: Turn): string {
  const doing = turn.wait ? describeWait(turn.wait, world.now()) : turn.activity;
  return `${nameOf(state, turn)}${doing ? ` (${doing})` : ''}`;
}

function openingLines(state: RunState): string[] {
  const { rules, lineage, shards } = state;
  const rulesName = `${rules.preset?.name ?? state.kind}${rules.route ? ` (${rules.route.because})` : ''}`;
  return [
    dotted([
      rulesName,
      subjectLine(resultOf(state)),
      shards.length > 1 && count(shards.length, 'shard'),
      `run ${state.id}`,
    ]),
    state.scripted && SCRIPTED,
    lineage?.kind === 'reused' && `Nothing changed since run ${lineage.run}, so its answers are reused.`,
    lineage?.kind === 'incremental' &&
      lineage.carriedFiles.length > 0 &&
      `${count(lineage.carriedFiles.length, 'file')} carried over from run ${lineage.run}.`,
    ...state.notices.flatMap((notice) => `! ${notice}`.split('\n')),
  ].filter((line) => typeof line === 'string');
}

function linesOf(event: RunEvent, state: RunState, paint: Paint): string[] {
  switch (event.type) {
    case 'stage-started':
      return [paint(stageTitle(event.stage), 'bold')];
    case 'turn-answered': {
      const startedAt = state.turns.findLast((turn) => turnId(turn) === turnId(event.turn))?.startedAt ?? event.at;
      const { length } = event.answer.findings;
      const facts = dotted([
        nameOf(state, event.turn),
        duration(event.at - startedAt),
        length > 0 && count(length, 'finding'),
      ]);
      return [`  ${paint('✓', 'green')} ${facts}`];
    }
    case 'turn-failed':
      return [`  ${paint('✗', 'red')} ${nameOf(state, event.turn)} · ${oneLine(describeFailure(event.failure), 200)}`];
    case 'checked':
      return event.checks
        .filter((check) => check.state !== 'passed')
        .map((check) => `  ${paint('✗', 'red')} ${oneLine(check.name, 80)}: ${check.state.replace('_', ' ')}`);
    case 'proving': {
      const { title, result } = event.task;
      return [`  ${paint(result ? '•' : '…', 'dim')} ${dotted([result ?? 'proving', oneLine(title, 80)])}`];
    }
    case 'notice':
      return [`${paint('!', 'yellow')} ${oneLine(event.text)}`];
    default:
      return [];
  }
}

function stageTitle({ name, question }: Stage): string {
  const title = STAGE_NAMES[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
  return oneLine(question ? `${title}: ${question.text}` : title, 160);
}

function shardProgress(state: RunState): { done: number; due: number } {
  const turns = membersOf(state).flatMap(({ id }) => turnsOf(state, id));
  const done = turns.filter(({ round, status }) => round === 0 && status !== 'running').length;
  return { done, due: Math.max(1, done, membersOf(state).length * state.shards.length) };
}

function nameOf(state: RunState, { participant }: TurnKey): string {
  return oneLine(labelOf(state.participants, participant));
}
