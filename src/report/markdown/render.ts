import { disarm, plainCopy } from '../inert.ts';
import { bar } from '../paint.ts';
import type { Result } from '../result/result.ts';
import * as words from '../words/run.ts';
import { escapeLine, escapeProse, escapeText, markdownTable } from './escape.ts';
import { findingBlocks, uncountedBlocks, waiverBlocks } from './findings.ts';

const SECTIONS = [
  headBlocks,
  seatBlocks,
  cardBlocks,
  findingBlocks,
  uncountedBlocks,
  adviceBlocks,
  coverageBlocks,
  waiverBlocks,
];

const CUT = 'The rest is too long to show here. `--output FILE.md` writes the whole report.';

/** With a limit in bytes, the report ends early, between two blocks, and says so. */
export function renderMarkdown(untrusted: Result, limit = Number.POSITIVE_INFINITY): string {
  const result = plainCopy(untrusted);
  const end = `---\n\n${escapeText(words.footer(result))}\n`;
  const blocks = SECTIONS.flatMap((section) => section(result))
    .filter(Boolean)
    .map((block) => `${disarm(block)}\n\n`);
  let room = limit - Buffer.byteLength(`${CUT}\n\n${end}`);
  const kept = blocks.filter((block) => (room -= Buffer.byteLength(block)) >= 0);
  return `${kept.join('')}${kept.length < blocks.length ? `${CUT}\n\n` : ''}${end}`;
}

function headBlocks(result: Result): string[] {
  const { word, reasons } = words.headline(result);
  return [
    `## ${escapeText(words.dotted([word, result.preset ?? result.kind, result.caveat]))}`,
    result.scripted ? `> ${words.SCRIPTED}` : '',
    ...[...reasons, words.standing(result)].map(escapeLine),
    words
      .context(result)
      .map(([label, text]) => `${label ? `- **${label}:**` : '  -'} ${escapeLine(text)}`)
      .join('\n'),
  ];
}

function seatBlocks(result: Result): string[] {
  if (result.seats.length === 0) return [];
  const rows = result.seats.map((seat) => [
    seat.label,
    words.roleOf(seat),
    seat.state.replace('_', ' '),
    words.seatFacts(seat),
  ]);
  const failures = result.seats.flatMap((seat) =>
    seat.failure
      ? `- **${escapeText(seat.label)}:** ${escapeText(words.causeOf(seat, result))} → ${escapeLine(seat.failure.remedy)}`
      : [],
  );
  return [
    '### Seats',
    escapeText(words.quorumLine(result)),
    markdownTable([['Seat', 'Role', 'State', 'Details'], ...rows]),
    failures.join('\n'),
  ];
}

function cardBlocks(result: Result): string[] {
  const scorers = words.scorersOf(result);
  if (result.dimensions.every(({ score }) => score === null)) return [];
  const rows = result.dimensions.map((dimension) => [
    words.dimensionName(dimension),
    `${words.points(dimension.weight)}%`,
    `${bar((dimension.score ?? 0) / 100, 10)} ${words.points(dimension.score)}`,
    ...scorers.map(({ name }) => words.seatScore(dimension, name)),
    dimension.basis,
  ]);
  return [
    '### Score card',
    markdownTable([['Dimension', 'Weight', 'Score', ...scorers.map(({ label }) => label), 'Basis'], ...rows]),
  ];
}

function adviceBlocks(result: Result): string[] {
  const { synthesis, recommendations } = result;
  const advice = recommendations.flatMap(({ action, tradeoff, question }, index) => [
    `${index + 1}. ${escapeLine(action)}`,
    ...(tradeoff ? [`    - Tradeoff: ${escapeLine(tradeoff)}`] : []),
    ...(question ? [`    - Question: ${escapeLine(question)}`] : []),
  ]);
  return [
    ...words
      .shownOpinions(result)
      .flatMap((seat) => titled(`${seat.label} · ${words.roleOf(seat)}`, escapeProse(seat.summary ?? ''))),
    ...words
      .shownRounds(result)
      .flatMap(({ title, question, answer }) => [...titled(title, `> ${escapeLine(question)}`), escapeProse(answer)]),
    ...titled('Synthesis', escapeProse(synthesis ?? (result.kind === 'council' ? words.noSynthesis(result) : ''))),
    ...titled('Recommendations', advice.join('\n')),
  ];
}

function coverageBlocks(result: Result): string[] {
  const skipped = words.skippedGroups(result).map(([reason, paths]) => `- ${escapeText(`${paths} (${reason})`)}`);
  const checks = result.checks.map((check) => `- ${escapeText(words.checkLine(check))}`);
  return [...titled('Not reviewed', skipped.join('\n')), ...titled('Floor checks', checks.join('\n'))];
}

function titled(title: string, body: string): string[] {
  return body === '' ? [] : [`### ${escapeText(title)}`, body];
}
