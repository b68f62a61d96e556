import { marked } from 'marked';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { assuranceRow, verdictRows } from '../../components/run/verdict.ts';
import { LiveAnswer } from '../../components/stream/live-answer.ts';
import { markdownRows } from '../../components/text/markdown.ts';
import { summaryOf } from '../../src/engine/store/summary.ts';
import { viewReview } from '../../src/mcp/review-view.ts';
import { renderFarewell } from '../../src/report/farewell.ts';
import { escapeProse } from '../../src/report/markdown/escape.ts';
import { Pen } from '../../src/report/pen.ts';
import { renderReport } from '../../src/report/render.ts';
import { choicesOf } from '../../src/workflows/council/choices.ts';
import { holdCouncil } from '../support/council.ts';
import { opinion } from '../support/seats.ts';

const request = 'Kafka or a Postgres outbox?';
const DIMENSIONS = ['feasibility', 'effectiveness', 'risk', 'cost', 'alignment'];
const out = { $fail: 'quota' };
const linesOf = (rows) =>
  rows.map((row) =>
    row
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  );
const roomOf = (state) => linesOf([...verdictRows(state, 200), assuranceRow(state)]).join('\n');

async function ask([first, second], synthesis, options = {}) {
  const member = (choice) => ({ opinion: { ...opinion([], {}, DIMENSIONS), choice }, synthesis: out });
  const scripts = { gemini: member(first), codex: member(second), claude: { synthesis } };
  return (await holdCouncil(scripts, { request, ...options })).session.run;
}

test("opposite choices lead with the chairman's answer and the split, wherever the run is shown", async () => {
  const run = await ask(['Kafka', 'Postgres outbox'], { summary: 'One database.', choice: 'The outbox' });
  const reports = ['text', 'markdown', 'junit'].map((format) => renderReport(format, run));
  for (const shown of [...reports, renderFarewell(run.state), roomOf(run.state)]) {
    expect(shown).toMatch(/The outbox[^]*The members split: gemini chose Kafka; codex chose Postgres outbox/i);
    expect(shown).not.toMatch(/Strong Agree|consensus|grade/);
  }
  const data = ['json', 'jsonl', 'ndjson', 'sarif'].map((format) => renderReport(format, run));
  for (const shown of [...data, JSON.stringify(viewReview(run.state))])
    expect(shown).toMatch(/"chairman": ?"The outbox"[^]*"split": ?true/);
  expect(JSON.parse(data[0])).toMatchObject({ verdict: 'Strong Agree', grade: 'A', consensus: 'Divergent' });
  expect(summaryOf(run.state).verdict).toBe('The outbox');
});

test.each([
  [['Kafka', 'Outbox'], /^Split .* split: gemini chose Kafka; codex chose Outbox. The chairman gave no answer/i],
  [['Kafka', 'Use Kafka.'], /^Kafka .* agree: gemini chose Kafka/i],
])('without the chairman, %j is the headline', async (choices, headline) => {
  expect(renderFarewell((await ask(choices, out)).state)).toMatch(headline);
});

test('the chairman is asked whether choices in different words are one answer', async () => {
  const synthesis = { summary: 'Both want it.', choice: 'Outbox', same_choice: true };
  const { state } = await ask(['Transactional outbox', 'The PostgreSQL outbox pattern'], synthesis);
  expect(state.turns.at(-1).prompt).toContain('same_choice');
  expect(renderFarewell(state)).toMatch(/^Outbox .* agree: gemini chose Transactional outbox/i);
});

test('in CI the outcome leads, and the answer follows', async () => {
  const { state } = await ask(
    ['Kafka', 'Kafka'],
    { summary: 'Yes.', choice: 'Kafka' },
    { ci: true, preset: 'default' },
  );
  for (const shown of [renderFarewell(state), roomOf(state)]) expect(shown).toMatch(/^ ?PASS[^]*answer: Kafka/);
});

test.each([
  [request, 'outbox', 'A Postgres outbox', false],
  [request, 'Kafka', 'Not Kafka', true],
  [request, 'Kafka', 'Outbox over Kafka', true],
  ['Java or Java EE?', 'Java', 'Java EE', true],
  ['C or C++?', 'C', 'C++', true],
  ['Option A or B?', 'Option A', 'A', false],
  ['Ship it?', 'Yes, after the freeze', 'yes', false],
  ['Ship it?', 'Yes', 'No', true],
  ['用队列还是发件箱？', '队列', '发件箱', true],
])('to %j, are %j and %j a split? %s', (asked, one, other, split) => {
  const turns = [one, other].map((choice, id) => ({
    participant: id,
    stage: 'opinion',
    status: 'answered',
    answer: { choice },
  }));
  const state = { request: asked, subject: { kind: 'question' }, participants: [{ id: 0 }, { id: 1 }], turns };
  expect(choicesOf(state).split).toBe(split);
});

test('a verdict stands without a letter, and one member has no consensus', async () => {
  const dimensions = ['market', 'financials', 'team', 'risk', 'timing'];
  const member = { opinion: opinion([], Object.fromEntries(dimensions.map((id) => [id, 65])), dimensions) };
  const options = { request: 'How good is this deal?', preset: 'investment', flags: { quorum: 1 } };
  const { state } = await holdCouncil({ gemini: member, codex: { opinion: out }, claude: {} }, options);
  expect(renderFarewell(state)).toMatch(/^Buy · Score 65\n/);
  expect(roomOf(state)).toMatch(/^ Buy +65\/100\n(?!.*consensus)/);
});

const TABLE = [
  'Compared:',
  '| Option | 運用コスト | Days |',
  '|---|:--|--:|',
  '| **Kafka** | ブローカーの運用と監視が必要になります | 30 |',
  '| Outbox | One table and a relay, `a \\| b` | 5 |',
  'So: the outbox.',
].join('\n');

test.each([30, 44, 100])('a table keeps its columns and all of its text within %i cells', (width) => {
  const live = new LiveAnswer();
  for (const letter of JSON.stringify({ summary: TABLE, findings: [] })) live.push(letter);
  const room = linesOf(markdownRows(TABLE, width));
  expect(linesOf(live.rows(width).slice(0, room.length))).toEqual(room);
  for (const lines of [room, new Pen({ width }).prose('', TABLE)]) {
    const rows = lines.slice(1, -1);
    const bars = rows.map((row) => [...row.matchAll(/[│┼]/g)].map(({ index }) => stringWidth(row.slice(0, index))));
    expect(new Set(bars.map(String)).size).toBe(1);
    expect(bars[0]).toHaveLength(2);
    expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(width);
    expect(rows.map((row) => row.split('│')[1]?.trim()).join('')).toContain('ブローカーの運用と監視が必要になります');
  }
});

test('a table with no room becomes a list, and in Markdown stays a table', () => {
  expect(linesOf(markdownRows(TABLE, 20))).toEqual(expect.arrayContaining(['• Option: Kafka', '  • Days: 30']));
  const html = marked.parse(escapeProse(TABLE));
  expect(html.match(/<td/g)).toHaveLength(6);
  expect(html).toMatch(/<td><strong>Kafka[^]*<\/table>\s*<p>So/);
});
