import type { Route } from '../../src/config/presets/preset.ts';
import { subjectRow } from '../run/header.tsx';
import { cellsOf } from '../text/cells.ts';
import { fit, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { type Start } from './start.ts';

const LABEL_WIDTH = 11;

/** What the request in the box would convene: its preset, subject and seats. */
export function outlookRows({ preview, preset }: Start, route: Route, width: number): Row[] {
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
