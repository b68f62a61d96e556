import { count, oneLine } from '../../src/common/text.ts';
import type { Route } from '../../src/config/presets/preset.ts';
import { toneOfVerdict } from '../../src/engine/decision.ts';
import type { RunSummary } from '../../src/record/summary.ts';
import { CHROME, drawBox, thumbOf } from '../kit/box.ts';
import { listRows, topAround } from '../kit/list.ts';
import { textBoxRows } from '../kit/text-box.ts';
import { SCRIPTED, subjectRow } from '../run/header.ts';
import { indented } from '../text/layout.ts';
import { badge, outcomeTone, scoreTone } from '../text/marks.ts';
import type { Tone } from '../text/paint.ts';
import { cellsOf, fit, gap, type Row, type Size, span, spread } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { type Start, USUAL_REQUEST } from './start.ts';

const WIDEST = 100;
const LABEL_WIDTH = 11;
const MOST_RUNS = 14;

export function startRows(start: Start, known: { route: Route; scripted: boolean; now: number }, size: Size): Row[] {
  const width = Math.min(WIDEST, size.width);
  const typed = textBoxRows(
    start.box,
    width - CHROME.width,
    size.height >= 30 ? 8 : 4,
    USUAL_REQUEST,
    start.cursor === null && !start.busy,
  );
  const motto = [gap(1), badge('council', 'accent'), span('  Models argue. Code checks the evidence.', 'muted')];
  const upper = [
    ...Array.from({ length: Math.max(1, Math.floor((size.height - 22) / 4)) }, () => []),
    spread(motto, known.scripted ? [SCRIPTED, gap(1)] : [], width),
    [],
    ...drawBox({
      width,
      height: Math.max(2, typed.length) + CHROME.height,
      title: [span('What should the council look at?', 'bold')],
      status: start.busy ? [span(`● ${start.busy}…`, 'accent')] : [],
      rows: typed,
      focused: start.cursor === null,
    }),
    ...outlookRows(start, known.route, width - 2),
    [],
  ];
  const lower = runsRows(start, known.now, { width, height: size.height - upper.length });
  return indented([...upper, ...lower], Math.floor((size.width - width) / 2));
}

function outlookRows({ preview, preset }: Start, route: Route, width: number): Row[] {
  const line = (label: string, row: Row): Row[] => wrap(row, width, fit([span(`  ${label}`, 'muted')], LABEL_WIDTH));
  const waiting = [span('…', 'muted')];
  const subject = preview?.subject;
  const seats = preview?.seats ?? [];
  const column = (texts: string[]): number => Math.min(28, Math.max(0, ...texts.map(cellsOf)) + 2);
  const [labelWidth, roleWidth] = [column(seats.map(({ label }) => label)), column(seats.map(({ role }) => role))];
  const seatRows = seats.flatMap(({ label, role, ready, note }, index) =>
    line(index === 0 ? 'Seats' : '', [
      ready ? span('✓ ', 'good') : span('✗ ', 'bad'),
      ...fit([span(label)], labelWidth),
      ...fit([span(role, 'muted')], roleWidth),
      span(note, ready ? 'muted' : 'warn'),
    ]),
  );
  const noSeats = preview ? [span('None is ready. `council doctor` says how to add one.', 'warn')] : waiting;
  return [
    ...line('Preset', [
      span(route.preset, 'accent', 'bold'),
      span(`  ${preset ? 'your choice' : route.because}`, 'muted'),
    ]),
    ...line(
      'Subject',
      !subject ? waiting : 'problem' in subject ? [span(subject.problem, 'warn')] : subjectRow(subject),
    ),
    ...(preview?.notes ?? []).flatMap((note) => line('', [span(note, 'warn')])),
    ...(seats.length > 0 ? seatRows : line('Seats', noSeats)),
  ];
}

function runsRows({ runs, cursor }: Start, now: number, { width, height }: Size): Row[] {
  const visible = Math.min(runs?.length ?? 0, MOST_RUNS, height - CHROME.height);
  if (!runs || visible < 1) return [];
  const focused = cursor !== null;
  const top = topAround(cursor ?? 0, visible, runs.length);
  const list = listRows(runs, { width: width - CHROME.width, cursor: cursor ?? -1, focused }, (run, room) =>
    runRow(run, now, room),
  );
  return drawBox({
    width,
    height: visible + CHROME.height,
    title: [span('Recent runs', 'bold')],
    position: focused ? [span(`${cursor + 1} of ${runs.length}`, 'muted')] : [],
    rows: list.slice(top, top + visible),
    focused,
    thumb: thumbOf(top, visible, runs.length),
  });
}

function runRow(run: RunSummary, now: number, width: number): Row {
  const decided = run.outcome === 'pass' || run.outcome === 'fail';
  const result =
    run.verdict && decided && !run.overridden
      ? span(run.verdict, verdictTone(run), 'bold')
      : span(
          `${decided ? run.outcome.toUpperCase() : run.outcome}${run.overridden ? ' override' : ''}`,
          outcomeTone(run.outcome),
          'bold',
        );
  const findings = width >= 84 && run.findings > 0 ? `${count(run.findings, 'finding')} · ` : '';
  return spread(
    [
      ...fit([result], 14),
      gap(1),
      ...fit([span(run.preset ?? run.kind, 'muted')], 16),
      span(oneLine(run.request, 200)),
      span(`  ${run.subject}`, 'muted'),
    ],
    [gap(1), span(findings + age(now - run.startedAt), 'muted')],
    width,
  );
}

function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return minutes < 1 ? 'just now' : `${minutes}m ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 1440)}d ago`;
}

function verdictTone({ score, outcome }: RunSummary): Tone {
  return score === null ? outcomeTone(toneOfVerdict(outcome === 'pass' ? 'pass' : 'fail')) : scoreTone(score);
}
