import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CHAIRMAN_FORM, MEMBER_FORM } from '../../../src/workflows/council/forms.ts';
import { injection } from '../../support/council.ts';
import { opinion } from '../../support/seats.ts';

const answer = opinion([injection()]);
const json = JSON.stringify(answer);
const read = (text) => MEMBER_FORM.read(text);
const withFinding = (change) => read(JSON.stringify(opinion([injection(change)]))).answer.findings[0];

describe('reads what models really write', () => {
  test.each([
    ['a code fence', `\`\`\`json\n${json}\n\`\`\``],
    ['prose with braces', `I looked at function f() { return {"a": 1}; } first.\n${json}\nThat is all {.`],
    ['a Chinese sentence', `审查结果如下：${json}。谢谢`],
    ['a byte order mark and CRLF', `\ufeff${JSON.stringify(answer, null, 2).replaceAll('\n', '\r\n')}`],
    ['the same answer twice', `${json}\n${JSON.stringify(answer, null, 1)}`],
  ])('%s', (_name, text) => {
    expect(read(text)).toEqual(read(json));
    expect(read(text).answer.findings).toHaveLength(1);
  });

  test('absent nullable keys and lists', () => {
    expect(read('{"summary":"Fine."}').answer).toEqual({
      summary: 'Fine.',
      findings: [],
      responses: [],
      scores: [],
      verdict: null,
      question: null,
    });
  });

  test.each([
    ['P0', 'critical'],
    ['[P1]', 'high'],
    ['p2', 'medium'],
    ['Critical', 'critical'],
    [' LOW ', 'low'],
  ])('the severity %s', (severity, meant) => {
    expect(withFinding({ severity }).severity).toBe(meant);
  });

  test.each([
    ['12', 12],
    ['L12', 12],
    ['12-20', 12],
    ['', null],
  ])('the line "%s"', (line, meant) => {
    expect(withFinding({ line }).line).toBe(meant);
  });

  test('escape codes are dropped from prose, and a fix keeps its tabs', () => {
    expect(withFinding({ title: '\u001b[2Jbad\u0008', fix: '\treturn err' })).toMatchObject({
      title: 'bad',
      fix: '\treturn err',
    });
  });
});

describe('never mends', () => {
  test.each([
    ['nothing', '  \n', 'empty'],
    ['prose', 'Looks good to me!', 'no JSON'],
    ['an empty object', '{"findings": []}', 'says nothing'],
    ['a trailing comma', '{"summary": "x", }', 'syntax error'],
    ['conflicting answers', `${json}\n${JSON.stringify(opinion([]))}`, 'several answers'],
    ['a whole answer and a cut one', `${JSON.stringify(opinion([]))}\n${json.slice(0, 80)}`, 'cut short'],
    ['a score out of range', JSON.stringify(opinion([], { style: 101 })), '0 to 100'],
    ['an unknown severity', JSON.stringify(opinion([injection({ severity: 'blocker' })])), 'findings.0.severity'],
    ['a flood of braces', '{"'.repeat(500_000), 'no JSON'],
  ])('%s', (_name, text, problem) => {
    expect(read(text).problem).toContain(problem);
  });

  test('any answer cut at any point', () => {
    fc.assert(
      fc.property(fc.string(), fc.nat(), (summary, seed) => {
        const whole = JSON.stringify({ ...answer, summary });
        expect(read(whole)).toHaveProperty('answer');
        expect(read(whole.slice(0, seed % whole.length))).toHaveProperty('problem');
      }),
    );
  });
});

test('any JSON gives an answer or a problem, and never throws', () => {
  fc.assert(
    fc.property(fc.constantFrom('summary', 'findings', 'scores', 'responses'), fc.jsonValue(), (key, value) => {
      expect(Object.keys(read(JSON.stringify({ ...answer, [key]: value })))).toEqual([
        expect.stringMatching(/answer|problem/),
      ]);
    }),
  );
});

test.each([MEMBER_FORM, CHAIRMAN_FORM])('the schema is strict, with the summary first', ({ schema }) => {
  const objects = [];
  JSON.stringify(schema, (_key, node) => {
    if (node?.type === 'object') objects.push(node);
    return node;
  });
  expect(objects.length).toBeGreaterThan(3);
  for (const node of objects)
    expect(node).toMatchObject({ additionalProperties: false, required: Object.keys(node.properties) });
  expect(Object.keys(schema.properties)[0]).toBe('summary');
  expect(JSON.stringify(schema)).not.toMatch(/\$schema|minimum|maximum/);
});
