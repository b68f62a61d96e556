import type { DimensionScore, ScoreCard } from '../../src/engine/decision.ts';
import type { Participant } from '../../src/engine/events.ts';
import type { RunState } from '../../src/engine/state.ts';
import { cellsOf } from '../text/cells.ts';
import { bar, paragraphs } from '../text/layout.ts';
import { inline } from '../text/markdown.ts';
import { scoreTone, titled } from '../text/marks.ts';
import { cut, fit, gap, type Row, span, spread, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const BASES: Record<DimensionScore['rule'], string> = {
  mean: 'mean',
  weighted: 'weighted',
  evidence: 'evidence',
  chairman: 'chairman',
  unresolved: 'open gap',
  lowest: 'lowest',
  earlier: 'earlier',
  capped: 'capped',
  left_out: 'left out',
};
const BASIS_WIDTH = 9;
const SCORE_WIDTH = 4;
const SHORTEST_BAR = 5;

/** A bar for each dimension, then each member's score and the basis as far as the width allows. */
export function cardRows({ dimensions }: ScoreCard, members: Participant[], caption: Row, width: number): Row[] {
  const nameWidth = Math.min(16, Math.max(0, ...dimensions.map(({ id }) => cellsOf(id))) + 1);
  const spare = width - nameWidth - SCORE_WIDTH - SHORTEST_BAR;
  const seats = spare >= members.length * 4 ? members : [];
  const named = Math.min(7, Math.max(3, ...seats.map(({ label }) => cellsOf(label)))) + 1;
  const column = spare >= seats.length * named + BASIS_WIDTH ? named : 4;
  const basis = spare >= seats.length * column + BASIS_WIDTH ? BASIS_WIDTH : 0;
  const barWidth = Math.max(0, Math.min(24, width - nameWidth - SCORE_WIDTH - seats.length * column - basis));
  const right = (row: Row, cells: number): Row => spread([], row, cells);
  const corner = nameWidth + barWidth + SCORE_WIDTH;
  const inHeading = seats.length > 0 && widthOf(caption) <= corner;
  const heading = [
    ...fit(inHeading ? caption : [], corner),
    ...seats.flatMap(({ label }) => right(cut([span(label, 'muted')], 0, column - 1), column)),
  ];
  const rows = dimensions.map(({ id, score, bySeat, setAside, rule }) => [
    ...fit([span(titled(id))], nameWidth),
    ...bar((score ?? 0) / 100, barWidth, scoreTone(score ?? 0)),
    ...right([span(whole(score), 'bold')], SCORE_WIDTH),
    ...seats.flatMap((seat) => {
      const own = whole(bySeat[seat.id]);
      return right([setAside.includes(seat.id) ? span(own, 'muted', 'strike') : span(own, 'muted')], column);
    }),
    ...(basis ? [span(` ${BASES[rule]}`, rule === 'unresolved' ? 'warn' : 'muted')] : []),
  ]);
  return [...(seats.length > 0 ? [heading] : []), ...rows, ...(inHeading ? [] : wrap(caption, width))];
}

/** How each score was decided, and each member's reason for its own. */
export function basisRows({ dimensions }: ScoreCard, { turns, participants }: RunState, width: number): Row[] {
  return paragraphs(
    dimensions.map(({ id, weight, score, basis, bySeat }) => [
      [
        span(`${titled(id)} `, 'bold'),
        span(whole(score), scoreTone(score ?? 0), 'bold'),
        span(`  weight ${weight}`, 'muted'),
      ],
      ...wrap([span(basis)], width, [gap(2)]),
      ...participants.flatMap((seat) => {
        const given = turns
          .filter(({ participant, round }) => participant === seat.id && round === 0)
          .flatMap(({ answer }) => answer?.scores ?? [])
          .find((one) => one.dimension === id && one.score === bySeat[seat.id]);
        return given
          ? wrap([span(`${seat.label} ${given.score} `, 'accent'), ...inline(given.reason, 'muted')], width, [gap(2)])
          : [];
      }),
    ]),
  );
}

/** Rounded down, so that a score never looks like a mark that it missed. */
function whole(score: number | null | undefined): string {
  return typeof score === 'number' ? String(Math.floor(score)) : '−';
}
