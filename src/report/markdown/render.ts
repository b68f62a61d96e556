import { readWithTables } from '../../common/table.ts';
import { count, oneLine } from '../../common/text.ts';
import { disarm, plainCopy } from '../inert.ts';
import { bar } from '../paint.ts';
import type { Result } from '../result/result.ts';
import { noFindings } from '../words/findings.ts';
import { startWith } from '../words/next.ts';
import * as words from '../words/run.ts';
import { escapeLine, escapeProse, escapeText, markdownTable } from './escape.ts';
import { findingsFold, uncountedFold, waiverFold } from './findings.ts';
import { type Fold, layOut } from './fold.ts';
import { type BlobsUrl, findingsTable } from './table.ts';

export interface MarkdownOptions {
  /** In bytes. */
  limit?: number;
  blobsUrl?: BlobsUrl;
  /** Council's own words: what the reader must know first, and the reviewed commit. */
  warnings?: string[];
  commit?: string;
}

const MOST_REASONS = 4;
const LONGEST_LEAD = 500;

/** The outcome, what matters most and a table of the findings. The rest is folded. */
export function renderMarkdown(untrusted: Result, options: MarkdownOptions = {}): string {
  const { limit = Number.POSITIVE_INFINITY, blobsUrl, warnings = [], commit } = options;
  const result = plainCopy(untrusted);
  const { word, reasons } = words.headline(result);
  // The heading has the caveat, with which the first reason begins.
  const [first = '', ...others] = reasons;
  const causes = [first.replace(result.caveat ?? '', '').replace(/^\. /, ''), ...others, ...failureLines(result)]
    .filter(Boolean)
    .map(escapeLine);
  const advice = adviceFold(result);
  // The answer to a question is the seats' words, and so is a veto that names no finding.
  const isAdviceOpen =
    result.subject.kind === 'question' || (result.outcome === 'fail' && !result.findings.some(({ counts }) => counts));
  const open = [
    `## ${escapeText(words.dotted([word, result.preset ?? result.kind, result.caveat]))}`,
    warnings.length > 0 ? `> [!WARNING]\n> ${warnings.join(' ')}` : '',
    result.scripted ? `> ${words.SCRIPTED}` : '',
    lines([...causes.slice(0, MOST_REASONS), escapeLine(standingLine(result))]),
    ...(isAdviceOpen ? advice.blocks : [lines(leadLines(result))]),
    findingsTable(result, blobsUrl),
  ];
  const rest = causes.slice(MOST_REASONS);
  const folds = [
    { title: count(rest.length, 'more reason'), blocks: [bullets(rest)] },
    findingsFold(result, blobsUrl),
    ...(isAdviceOpen ? [] : [advice]),
    uncountedFold(result),
    cardFold(result),
    runFold(result),
    waiverFold(result),
  ];
  const end = words.dotted(['council', commit && `review of ${commit}`, disarm(escapeText(words.footer(result)))]);
  return layOut(open, folds, `<sub>${end}</sub>`, limit);
}

function failureLines(result: Result): string[] {
  return result.seats.flatMap((seat) =>
    seat.failure ? `${seat.label}: ${words.causeOf(seat, result)} → ${seat.failure.remedy}` : [],
  );
}

function standingLine(result: Result): string {
  const none = !result.findings.some(({ counts }) => counts) && noFindings(result);
  const dates = words.context(result).filter(([label]) => label === 'As of' || label === 'Since');
  return words.dotted([words.standing(result), none && `Findings: ${none}`, ...dates.map((row) => row.join(' '))]);
}

/** The chairman's first paragraph and first advice. Without a chairman, the gravest finding. */
function leadLines(result: Result): string[] {
  const source = readWithTables(result.synthesis?.trim() ?? '');
  const start = source.findIndex(({ kind }) => kind === 'text' || kind === 'item');
  const end = source.findIndex(({ kind }, at) => at > start && kind !== 'text');
  const paragraph = source.slice(start, end < 0 ? undefined : end).map((line) => ('text' in line ? line.text : ''));
  // The advice may be about a finding that has been dismissed since.
  const action = result.findings.every(({ status }) => status !== 'waived') && result.recommendations[0]?.action;
  const cut = (text: string): string => escapeLine(oneLine(text, LONGEST_LEAD));
  return [
    start < 0 ? '' : `**The chairman:** ${cut(paragraph.join(' '))}`,
    action ? `**Do first:** ${cut(action)}` : cut(startWith(result)),
  ];
}

function adviceFold(result: Result): Fold {
  const { synthesis, recommendations } = result;
  const advice = recommendations.flatMap(({ action, tradeoff, question }, index) => [
    `${index + 1}. ${escapeLine(action)}`,
    ...(tradeoff ? [`    - Tradeoff: ${escapeLine(tradeoff)}`] : []),
    ...(question ? [`    - Question: ${escapeLine(question)}`] : []),
  ]);
  return {
    title: synthesis === null ? "The reviewers' summaries" : "The chairman's summary and advice",
    blocks: [
      ...words
        .shownRounds(result)
        .flatMap(({ title, question, answer }) => [...titled(title, `> ${escapeLine(question)}`), escapeProse(answer)]),
      ...titled('Synthesis', escapeProse(synthesis ?? '')),
      ...titled('Recommendations', advice.join('\n')),
      ...words
        .shownOpinions(result)
        .flatMap((seat) => titled(`${seat.label} · ${words.roleOf(seat)}`, escapeProse(seat.summary ?? ''))),
    ],
  };
}

function cardFold(result: Result): Fold {
  const scorers = words.scorersOf(result);
  const rows = result.dimensions.map((dimension) => [
    words.dimensionName(dimension),
    `${words.points(dimension.weight)}%`,
    bar((dimension.score ?? 0) / 100, 10),
    words.points(dimension.score),
    ...scorers.map(({ name }) => words.seatScore(dimension, name)),
    dimension.basis,
  ]);
  const table = markdownTable([
    ['Dimension', 'Weight', '', 'Score', ...scorers.map(({ label }) => label), 'Basis'],
    ...rows,
  ]);
  return { title: 'Score card', blocks: result.dimensions.some(({ score }) => score !== null) ? [table] : [] };
}

function runFold(result: Result): Fold {
  const { seats, checks, coverage, subject, notices, synthesis, kind } = result;
  const context = words
    .context(result)
    .map(([label, text]) => `${label ? `- **${label}:**` : '  -'} ${escapeLine(text)}`);
  const rows = seats.map((seat) => [
    seat.label,
    words.roleOf(seat),
    seat.state.replace('_', ' '),
    words.seatFacts(seat),
  ]);
  const table = `${escapeText(words.quorumLine(result))}\n\n${markdownTable([['Seat', 'Role', 'State', 'Details'], ...rows])}`;
  const skipped = words.skippedGroups(result).map(([reason, paths]) => escapeText(`${paths} (${reason})`));
  const notes = subject.notes.length + notices.length;
  return {
    title: words.dotted([
      'About this run',
      notes > 0 && count(notes, 'note'),
      coverage.skipped.length > 0 && `${count(coverage.skipped.length, 'file')} not reviewed`,
    ]),
    blocks: [
      context.join('\n'),
      ...titled('Seats', seats.length > 0 ? table : ''),
      synthesis === null && kind === 'council' ? words.noSynthesis(result) : '',
      ...titled('Not reviewed', bullets(skipped)),
      ...titled('Floor checks', bullets(checks.map((check) => escapeText(words.checkLine(check))))),
    ],
  };
}

/** One paragraph, in which two spaces break each line. */
function lines(texts: string[]): string {
  return texts.filter(Boolean).join('  \n');
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

function titled(title: string, body: string): string[] {
  return body === '' ? [] : [`#### ${escapeText(title)}`, body];
}
