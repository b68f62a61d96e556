import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { councilForm } from '../../../src/workflows/council/forms.ts';
import { injection } from '../../support/council.ts';
import { opinion } from '../../support/seats.ts';

const answer = opinion([injection()]);
const json = JSON.stringify(answer);
const [MEMBER_FORM, CHAIRMAN_FORM] = ['member', 'chairman'].map((role) => councilForm({ role }, { kind: 'change' }));
const read = (text) => MEMBER_FORM.read(text);
const clean = JSON.stringify(opinion());
const pretty = JSON.stringify(answer, null, 2);
const { findings: _none, ...bare } = opinion();
const withFinding = (change) => read(JSON.stringify(opinion([injection(change)]))).answer.findings[0];

describe('reads what models really write', () => {
  test.each([
    ['a code fence', `\`\`\`json\n${json}\n\`\`\``],
    ['prose with braces', `I looked at function f() { return {"a": 1}; } first.\n${json}\nThat is all {.`],
    ['a Chinese sentence', `审查结果如下：${json}。谢谢`],
    ['a byte order mark and CRLF', `\ufeff${JSON.stringify(answer, null, 2).replaceAll('\n', '\r\n')}`],
    ['trailing commas', pretty.replace(/(?<=["\d}\]])\n/g, ',\n')],
    ['commas missing at line ends', pretty.replaceAll(',\n', '\n')],
    ['comments', pretty.replace('{', `{ // it's "mine" }`).replace('"scores"', '/* ] */ # so\n"scores"')],
    ['bare keys', pretty.replace(/"(\w+)":/g, '$1:')],
    ["Python's spelling", json.replace(/(?<!\\)"/g, "'").replace(/}$/, ", 'verdict': None}")],
    ['keys in capitals', json.replace(/"\w+":/g, (key) => key.toUpperCase())],
    ['a wrapper', `{"result": {"review": ${json}}}`],
    ['a list of one', `[${json}]`],
    ['a wrapper that holds it as a string', JSON.stringify({ response: json })],
    ['findings beside the wrapped answer', JSON.stringify({ review: bare, issues: [injection()] })],
    ['a key that comes again, empty', json.replace(/}$/, ', "findings": []}')],
    ['a clean draft in thought', `<think>Draft: ${clean} Wait.</think>\n${json}`],
    ['a sketch in thought', `<THINKING>Like {"summary": "...", "findings": [...</THINKING>${json}`],
    ['thought with only its closing mark', `Maybe {"findings": []}? No.</think>${json}`],
    ['a broken draft before a closing mark', `Maybe {"summary": "no, wait\n</think>\n\n${json}`],
    ['thought after the answer', `${json}\n<reflection>Or ${clean}</reflection>`],
    ["Mistral's thought", `[THINK]${clean}[/THINK]${json}`],
    ['channels', `<|channel|>analysis<|message|>${clean}<|end|><|channel|>final<|message|>${json}`],
    ['the thought of `ollama run`', `Thinking...\n${clean}\n...done thinking.\n\n${json}`],
    ['thought under a tag of its own', `<inner_monologue step="1">${clean}</inner_monologue>${json}`],
    ['thought in a code fence', `\`\`\`thinking\n${clean}\n\`\`\`\n${json}`],
    ['prose that speaks of marks', `It strips \`<think>\`.\n${json}\nAnd "</think>" too.`],
    ['prose with code', `It calls f({ id: user.id, summary: text }) and g({"a": b\n${json}`],
    ['the same answer twice', `${json}\n${JSON.stringify(answer, null, 1)}`],
  ])('%s', (_name, text) => {
    expect(read(text)).toEqual(read(json));
    expect(read(text).answer.findings).toHaveLength(1);
  });

  test('a tally in the prose is no finding', () => {
    expect(read(`High-level: fine.\n- Critical: 0\n- **High:** none\n${clean}`)).toEqual(read(clean));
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
    ['blocker', 'critical'],
    ['🔴 **Critical** (P0)', 'critical'],
    ['Major', 'high'],
    ['high severity', 'high'],
    ['warning', 'medium'],
    ['minor', 'low'],
    ['nit', 'low'],
    ['info', 'low'],
    ['non-blocking', 'low'],
  ])('the severity %s', (severity, meant) => {
    expect(withFinding({ severity }).severity).toBe(meant);
  });

  test.each([
    ['12', 12],
    ['L12', 12],
    ['12-20', 12],
    [[12, 20], 12],
    ['', null],
  ])('the line "%s"', (line, meant) => {
    expect(withFinding({ line }).line).toBe(meant);
  });

  test.each([
    ...['issues', 'Findings', 'comments', 'security_findings', 'whatever'].map((key) => ({ [key]: [injection()] })),
    { findings: [], issues: [injection()] },
    { findings: [injection()], issues: [injection()] },
    { findings: injection() },
    { findings: [null, injection(), 'None'] },
    { findings: JSON.stringify([injection()]) },
    { findings: { critical: [injection({ severity: undefined })], low: [] } },
    { criticalIssues: [injection({ severity: undefined })] },
    { findings: { 'src/db.js': [injection({ path: undefined })] } },
    { files: [{ file: 'src/db.js', comments: [injection({ path: undefined })] }] },
    { details: JSON.stringify([injection()]) },
    { critical: [injection({ severity: undefined })] },
    { results: [injection({ severity: undefined, impact: 'critical' })] },
    { analysis: { security: { found: [injection()] } } },
    { scores: bare.scores.map((score, index) => ({ ...score, issues: index ? [] : [injection()] })) },
    { findings: [injection({ path: undefined, line: undefined, location: 'src/db.js:3' })] },
    { findings: [injection()], false_positives: [injection({ title: 'Not so' })], notes: ['Tidy.'], issues: 'none' },
  ])('findings placed in another way (%#)', (keys) => {
    expect(read(JSON.stringify({ ...bare, ...keys }))).toEqual(read(json));
  });

  test("other names for a finding's keys", () => {
    const { path, line, quote, detail, dimension } = injection();
    const written = { file: path, lineNumber: line, snippet: [quote], description: detail, category: dimension };
    const { answer } = read(JSON.stringify({ ...bare, issues: [{ ...written, priority: 'P0' }] }));
    expect(answer.findings).toMatchObject([injection({ title: detail })]);
  });

  test('a response, a recommendation and a list of files are no findings', () => {
    const { answer } = CHAIRMAN_FORM.read(
      JSON.stringify({
        summary: 'Ruled.',
        responses: [{ finding: 'f1', path: 'a.js', line: 1, explanation: 'No.', stance: 'Disagree', severity: 'high' }],
        recommendations: [{ action: 'Bind it.', description: 'Soon.', priority: 'high' }],
        files: [{ path: 'a.js', description: 'Read.' }],
      }),
    );
    expect(answer).toMatchObject({ findings: [], responses: [{ finding: 'F1', stance: 'dispute', reason: 'No.' }] });
  });

  test('raw line breaks, and backslashes that escape nothing', () => {
    const text = JSON.stringify(opinion([injection({ quote: 'QUOTE' })])).replace('QUOTE', 'a(/\\d+/,\n\tb);');
    expect(read(text).answer.findings[0].quote).toBe('a(/\\d+/,\n\tb);');
  });

  test('whatever a finding quotes stays as it is', () => {
    const hazards = fc.constantFrom('<think>', '</think>\n', '// ', '/*', ',]', "'", '"', '\\', clean, '\n"', 'None');
    fc.assert(
      fc.property(fc.array(fc.oneof(hazards, fc.string())), (parts) => {
        const quote = `x${parts.join('')}`;
        expect(read(JSON.stringify(opinion([injection({ quote })]))).answer.findings).toMatchObject([{ quote }]);
      }),
    );
  });

  const scoresOf = (given, more, isLastTry) => {
    const scores = given.map((score, index) => ({ dimension: `d${index}`, score }));
    const { answer, problem } = MEMBER_FORM.read(JSON.stringify({ summary: 'Read.', scores, ...more }), isLastTry);
    return answer?.scores.map(({ score }) => score) ?? problem;
  };

  test.each([
    { given: [9, 8.5, 10], meant: [90, 85, 100] },
    { given: [0.9, 0.85, 1], meant: [90, 85, 100] },
    { given: ['85/100', '8 out of 10', '4/5', '70%', '60'], meant: [85, 80, 80, 70, 60] },
    { given: ['9/100', '8/100', '7/100'], meant: [9, 8, 7] },
    { given: [9, 90, 80], meant: [9, 90, 80] },
    { given: [0, 0, 0], meant: [0, 0, 0] },
    { given: [10], meant: [10] },
  ])('the scores $given', ({ given, meant }) => {
    expect(scoresOf(given)).toEqual(meant);
  });

  test('scores whose scale is in doubt are asked for again, and never lifted', () => {
    const grave = { findings: [injection()] };
    for (const given of [[10, 10, 10], [4, 5, 4], [1, 1, 1], [8]]) expect(scoresOf(given)).toContain('0 to 100');
    expect(scoresOf([10, 10, 10], {}, true)).toContain('0 to 100');
    expect(scoresOf([10, 5, 10], grave)).toContain('0 to 100');
    expect(scoresOf([10, 5, 10], grave, true)).toEqual([10, 5, 10]);
    expect(scoresOf([8], {}, true)).toEqual([8]);
  });

  test('scores by dimension', () => {
    expect(scoresOf([], { scores: { Security: 40, style: { score: 8, max: 10 } } })).toEqual([40, 80]);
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
    ['bare quotation marks', '{"summary": "it says "no" here"}', 'syntax error'],
    ['a list that is left to the reader', '{"summary": "x", "findings": [...]}', 'syntax error'],
    ['a draft in thought, and prose', `<think>${clean}</think>There is an injection.`, 'no JSON'],
    ['thought that never ends', `Well. <think><reflection>So.</reflection>${clean} Wait`, 'cut short'],
    ['a cut wrapper around a whole answer', `{"review": ${clean}, "more": [`, 'cut short'],
    ['a finding after the answer', `${clean}\nAlso: ${JSON.stringify([injection()])}`, 'outside'],
    ['a finding in words alone', JSON.stringify({ ...bare, issues: ['SQL injection'] }), 'findings.0.severity'],
    ['a comment with no severity', JSON.stringify({ ...bare, comments: [{ line: 3, body: 'Bad' }] }), 'severity'],
    ['an entry with unknown keys', JSON.stringify(opinion([{ what: 'SQL injection', tags: [] }])), 'findings.0'],
    ['a finding in the prose alone', `Injection\n**Severity:** critical\n${clean}`, 'outside'],
    ['a finding in a list after the answer', `${clean}\n1. **Critical**: the id is not bound`, 'outside'],
    ['a count of findings', JSON.stringify({ ...bare, findings: 2 }), 'must be a list'],
    ['two severities', json.replace('"severity"', '"severity":"low","severity"'), 'findings.0.severity'],
    ['a flood of openings', '{"a":'.repeat(20_000), 'no JSON'],
    ['conflicting answers', `${json}\n${JSON.stringify(opinion([]))}`, 'several answers'],
    ['a whole answer and a cut one', `${JSON.stringify(opinion([]))}\n${json.slice(0, 80)}`, 'cut short'],
    ['a score out of range', JSON.stringify(opinion([], { style: 101 })), '0 to 100'],
    ['an unknown severity', JSON.stringify(opinion([injection({ severity: 'not critical' })])), 'findings.0.severity'],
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

test.each([
  ['a malformed finding beside it', JSON.stringify(opinion([injection(), { title: 'Odd', severity: 'spicy' }]))],
  ['a malformed score', JSON.stringify(opinion([injection()], { style: 'fine' }))],
  ['a later answer that is clean', `${json}\nOn reflection: ${clean}`],
  ['bare quotation marks in it', json.replaceAll('\\"', '"')],
  ['the same over several lines', pretty.replaceAll('\\"', '"')],
  ['a brace too many', json.replace(',"findings"', '},"findings"')],
  ['no answer around it', JSON.stringify([injection()])],
  ['a cut after it', json.slice(0, -30)],
])('a reply that is no answer still tells its finding: %s', (_name, text) => {
  expect(read(text)).toMatchObject({ problem: expect.any(String), claims: [injection()] });
});

test('any JSON gives an answer or a problem, and never throws', () => {
  fc.assert(
    fc.property(fc.constantFrom('summary', 'findings', 'scores', 'responses'), fc.jsonValue(), (key, value) => {
      expect(Object.keys(read(JSON.stringify({ ...answer, [key]: value })))[0]).toMatch(/answer|problem/);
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
