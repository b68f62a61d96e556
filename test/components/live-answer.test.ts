import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnswerReader } from '../../components/stream/answer-reader.ts';
import { LiveAnswer } from '../../components/stream/live-answer.ts';

const ANSWER = {
  summary: 'The **id** is "unescaped".\nSee `db.ts` 日本語 🙂 {braces} \\',
  findings: [{ path: 'src/db.ts', line: 4, quote: '}]"', title: 'SQL injection', detail: 'Bind it.', severity: 'P0' }],
  responses: [{ finding: 'F2', stance: 'dispute', reason: 'The caller locks.', path: null }],
  scores: [{ dimension: 'security', score: 40 }],
};

function shown(chunks, width = 60) {
  const live = new LiveAnswer();
  for (const chunk of chunks) {
    live.push(chunk);
    live.rows(width);
  }
  const rows = live.rows(width);
  return rows.slice(0, rows.length).map((row) =>
    row
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  );
}

test('an answer after prose and inside a fence reads as text', () => {
  expect(shown([`Here is {my} view:\n\`\`\`json\n${JSON.stringify(ANSWER, null, 2)}\n\`\`\``])).toEqual([
    'Here is {my} view:',
    '',
    'The id is "unescaped".',
    'See db.ts 日本語 🙂 {braces} \\',
    '',
    '◆ CRIT SQL injection',
    '  src/db.ts:4',
    '  Bind it.',
    '',
    '✗ disputes F2: The caller locks.',
    '',
    'security\u00a040',
    '▌',
  ]);
});

test('the room reads what the engine reads', () => {
  const json = JSON.stringify(ANSWER);
  const draft = JSON.stringify({ findings: [{ title: 'A draft', severity: 'low' }] });
  for (const text of [
    json.replace('"findings"', '"Issues"').replace('"P0"', '"blocker",').replace('"path"', '"file"'),
    json.replace('"findings":[', `/* " */ 'findings':[ // it's {\n`).replace('\\n', '\n'),
    `Maybe ${draft}? Or {"findings": [</think>${json}`,
  ]) {
    expect(shown(text)).toEqual(shown([json]));
  }
  const thought = shown(`<think>${draft}</think>\n${json}`);
  expect(thought.filter((row) => row.startsWith('◆'))).toEqual(['◆ CRIT SQL injection']);
});

test('no prefix of an answer shows its JSON, or an open mark', () => {
  const json = JSON.stringify(ANSWER);
  for (let end = 0; end < json.length; end++)
    expect(shown([json.slice(0, end)]).join('\n')).not.toMatch(/summary|":|\\n|\\"|\*\*i/);
});

test('however the text is cut up, the reader finds the same summary and items', () => {
  const answers = fc.record({
    findings: fc.array(fc.record({ title: fc.string(), more: fc.array(fc.string()) })),
    summary: fc.string({ unit: 'grapheme' }),
  });
  fc.assert(
    fc.property(answers, fc.integer({ min: 1, max: 9 }), fc.boolean(), (answer, size, ascii) => {
      const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
      const json = ascii ? JSON.stringify(answer).replace(/[\u0080-\uffff]/g, escape) : JSON.stringify(answer);
      const reader = new AnswerReader();
      const pieces = json.match(new RegExp(`[^]{1,${size}}`, 'g')).flatMap((chunk) => reader.read(chunk));
      expect(pieces.flatMap((piece) => (piece.type === 'summary' ? piece.text : [])).join('')).toBe(answer.summary);
      expect(pieces.flatMap((piece) => (piece.type === 'item' ? [piece.value] : []))).toEqual(answer.findings);
    }),
  );
});

test('items of any shape are drawn without a fault', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { maxLength: 3 }), (items) => {
      const json = JSON.stringify({
        summary: 'Read.',
        findings: items,
        responses: items,
        scores: items,
        recommendations: items,
      });
      expect(shown([json])[0]).toBe('Read.');
    }),
    { numRuns: 40 },
  );
});

test('finished rows are never laid out again, even when the text has no line break', () => {
  const live = new LiveAnswer();
  live.push(`{"summary":"${'word '.repeat(1000)}`);
  const [first] = live.rows(40).slice(0, 1);
  live.push('more '.repeat(1000));
  expect(live.rows(40).slice(0, 1)[0]).toBe(first);
});
