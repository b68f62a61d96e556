import { oneLine } from '../../common/text.ts';
import type { Outcome } from '../../engine/decision.ts';
import { alignColumns } from '../columns.ts';
import { disarm, plainCopy } from '../inert.ts';
import type { Look, Style } from '../paint.ts';
import { Pen } from '../pen.ts';
import type { Result } from '../result/result.ts';
import type { SeatResult } from '../result/seats.ts';
import { nextCommands, startWith } from '../words/next.ts';
import * as words from '../words/run.ts';
import { cardRows } from './card.ts';
import { findingRows, uncountedRows, waiverRows } from './findings.ts';

const OUTCOME_STYLES: Record<Outcome, Style> = { pass: 'green', fail: 'red', inconclusive: 'yellow' };

const SEAT_MARKS: Record<SeatResult['state'], [string, Style]> = {
  answered: ['✓', 'green'],
  partial: ['!', 'yellow'],
  failed: ['✗', 'red'],
  unfinished: ['…', 'yellow'],
  not_asked: ['·', 'dim'],
};

const SECTIONS = [
  headRows,
  nextRows,
  roundRows,
  synthesisRows,
  recommendationRows,
  contextRows,
  findingRows,
  uncountedRows,
  opinionRows,
  cardRows,
  seatRows,
  skippedRows,
  checkRows,
  waiverRows,
  footRows,
];

export function renderText(untrusted: Result, look: Look): string {
  const result = plainCopy(untrusted);
  const pen = new Pen(look);
  const sections = SECTIONS.map((section) => section(result, pen).join('\n')).filter(Boolean);
  return disarm(`${sections.join('\n\n')}\n`);
}

function headRows(result: Result, pen: Pen): string[] {
  const { word, outcome, reasons } = words.headline(result);
  const badge = pen.paint(
    pen.color ? ` ${word} ` : word,
    'bold',
    'inverse',
    outcome ? OUTCOME_STYLES[outcome] : 'cyan',
  );
  const [first = '', ...rest] = [...reasons, words.standing(result)].filter(Boolean);
  return [
    ...pen.line(`${badge}  `, pen.paint(first, 'bold')),
    ...rest.flatMap((line) => pen.line(pen.indentOf(`${badge}  `), line)),
    ...(result.scripted ? ['', ...pen.line('', pen.paint(words.SCRIPTED, 'magenta'))] : []),
  ];
}

/** What to do: mend a seat that failed, and deal with the findings. */
function nextRows(result: Result, pen: Pen): string[] {
  const failures = result.seats.flatMap((seat) =>
    seat.failure
      ? [
          ...pen.line(`${pen.paint('✗', 'red')} `, `${seat.label}: ${pen.paint(words.causeOf(seat, result), 'red')}`),
          ...pen.line('  → ', seat.failure.remedy),
        ]
      : [],
  );
  const first = oneLine(startWith(result), 300);
  return [
    ...failures,
    ...(first ? pen.line(`${pen.paint('→', 'cyan')} `, first) : []),
    ...nextCommands(result).flatMap((command) => pen.prose('  ', command)),
  ];
}

function seatRows(result: Result, pen: Pen): string[] {
  if (result.seats.length === 0) return [];
  const names = alignColumns(result.seats.map((seat) => [seat.label, words.roleOf(seat)]));
  return [
    ...pen.heading('Seats', words.quorumLine(result)),
    ...result.seats.flatMap((seat, index) =>
      pen.beside(
        `  ${pen.paint(...SEAT_MARKS[seat.state])} `,
        names[index] ?? '',
        pen.paint(words.seatFacts(seat), 'dim'),
      ),
    ),
    ...(result.synthesis === null && result.kind === 'council'
      ? pen.line('  ', pen.paint(words.noSynthesis(result), 'dim'))
      : []),
  ];
}

function contextRows(result: Result, pen: Pen): string[] {
  return words
    .context(result)
    .flatMap(([label, text]) => pen.line(pen.paint(label.padEnd(10), label === 'Note' ? 'yellow' : 'dim'), text));
}

function opinionRows(result: Result, pen: Pen): string[] {
  return words
    .shownOpinions(result)
    .flatMap((seat) => ['', ...pen.heading(seat.label, words.roleOf(seat)), ...pen.prose('  ', seat.summary ?? '')])
    .slice(1);
}

function synthesisRows(result: Result, pen: Pen): string[] {
  return result.synthesis === null ? [] : [...pen.heading('Synthesis'), ...pen.prose('  ', result.synthesis)];
}

function recommendationRows({ recommendations }: Result, pen: Pen): string[] {
  const rows = recommendations.flatMap(({ action, tradeoff, question }, index) => [
    ...pen.prose(`${index + 1}. `.padStart(5), action),
    ...(tradeoff ? pen.prose(`     ${pen.paint('Tradeoff', 'dim')}  `, tradeoff) : []),
    ...(question ? pen.prose(`     ${pen.paint('Question', 'dim')}  `, question) : []),
  ]);
  return rows.length > 0 ? [...pen.heading('Recommendations'), ...rows] : [];
}

function roundRows(result: Result, pen: Pen): string[] {
  return words
    .shownRounds(result)
    .flatMap((round) => [
      '',
      ...pen.heading(round.title),
      ...pen.line('  ', pen.paint(round.question, 'cyan')),
      ...pen.prose('  ', round.answer),
    ])
    .slice(1);
}

function skippedRows(result: Result, pen: Pen): string[] {
  const rows = words
    .skippedGroups(result)
    .flatMap(([reason, paths]) => pen.line('  ', `${paths} ${pen.paint(`(${reason})`, 'dim')}`));
  return rows.length > 0 ? [...pen.heading('Not reviewed'), ...rows] : [];
}

function checkRows({ checks }: Result, pen: Pen): string[] {
  if (checks.length === 0) return [];
  const passed = checks.filter(({ state }) => state === 'passed').map(({ name }) => name);
  return [
    ...pen.heading('Floor checks'),
    ...(passed.length > 0 ? pen.line(`  ${pen.paint('✓', 'green')} `, words.dotted(passed)) : []),
    ...checks.flatMap((check) => {
      if (check.state === 'passed') return [];
      const mark = check.state === 'failed' ? pen.paint('✗', 'red') : pen.paint('?', 'yellow');
      return pen.line(`  ${mark} `, words.checkLine(check));
    }),
  ];
}

function footRows(result: Result, pen: Pen): string[] {
  return pen.line('', pen.paint(words.footer(result), 'dim'));
}
