import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { marked } from 'marked';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { renderAnnotations } from '../../../src/report/ci/annotations.ts';
import { renderJUnit } from '../../../src/report/ci/junit.ts';
import { renderMarkdown } from '../../../src/report/markdown/render.ts';
import { renderReport } from '../../../src/report/render.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { failure } from '../../../src/seats/failure.ts';
import { begun, changedRepo, EXPIRY, INJECTION, play } from '../../support/reviewed.ts';

const HOSTILE = '\u001b[2J\0\ud800\uffff ]]> </failure> "{0}" 50%0A\n::error::x ##[error]x [a](b) <img src=x> @octocat';
const ODD_PATH = 'src/é [1], a:b#%.js';
const QUOTA = failure('quota', 'the limit is reached');
const change = await changedRepo({ [ODD_PATH]: 'export const odd = eval(input);\n' });

async function played(script, ...events) {
  const run = await begun(change);
  play(run, change, script);
  for (const event of events) run.emit(event);
  return run;
}

async function workflow(outcome) {
  const run = await begun(change, { kind: 'rail', rules: { preset: null, route: null } });
  run.emit({ type: 'decided', decision: { outcome, reasons: ['The reason'], card: null, facts: {} } });
  run.emit({ type: 'ended', how: 'finished' });
  return run;
}

const odd = { path: ODD_PATH, line: 1, quote: 'export const odd = eval(input);' };
const runs = {
  failed: await played(),
  clean: await played({ gemini: [], codex: [] }),
  hostile: await played({ gemini: [{ ...INJECTION, ...odd, title: HOSTILE, detail: HOSTILE, dimension: HOSTILE }] }),
  unanswered: await played({ gemini: QUOTA, codex: [] }),
  unfinished: await begun(change),
  'inconclusive workflow': await workflow('inconclusive'),
  'failed workflow': await workflow('fail'),
};
const parsed = (format, run) => JSON.parse(renderReport(format, run));

/** Every element, from a parser that throws on anything that is not well formed. */
function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

describe('SARIF', () => {
  test('fits the schema', () => {
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    for (const run of Object.values(runs)) expect(validate(parsed('sarif', run)) || validate.errors).toBe(true);
    expect(validate({ version: '2.1.0', runs: [{}] })).toBe(false);
  });

  test.each(Object.keys(runs))('has what GitHub requires: %s', (name) => {
    const text = expect.stringMatching(/\S/);
    const log = parsed('sarif', runs[name]);
    expect(log).toMatchObject({ $schema: text, version: '2.1.0', runs: [{ tool: { driver: { name: 'council' } } }] });
    const [{ tool, results }] = log.runs;
    for (const { ruleId, message, locations, partialFingerprints } of results) {
      const rule = tool.driver.rules.find(({ id }) => id === ruleId);
      expect(rule).toMatchObject({ shortDescription: { text }, fullDescription: { text }, help: { text } });
      expect([message.text, partialFingerprints.primaryLocationLineHash]).toEqual([text, text]);
      const { artifactLocation, region } = locations[0].physicalLocation;
      expect(artifactLocation.uri).toMatch(/^\w[\w%./-]+$/);
      expect(Math.min(region.startLine, region.startColumn, region.endLine, region.endColumn)).toBeGreaterThan(0);
    }
  });

  test('holds the findings that count, under fixed rules', () => {
    const region = { startLine: 2, endLine: 2, endColumn: INJECTION.quote.length + 3 };
    expect(parsed('sarif', runs.failed).runs[0].results).toMatchObject([
      { ruleId: 'review/security', level: 'error', locations: [{ physicalLocation: { region } }] },
      { ruleId: 'review/correctness', level: 'warning' },
    ]);
    const { message, locations } = parsed('sarif', runs.hostile).runs[0].results.find(
      (r) => r.ruleId === 'review/other',
    );
    expect(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)).toBe(ODD_PATH);
    expect(message.text).toMatch(/"\{\{0\}\}".*\\\[a\\\]\(b\)/);
    expect(marked.parse(message.markdown)).not.toMatch(/<img|<a |@octocat/);
  });
});

test('GitLab gets an entry for each finding that counts', () => {
  const [first, second] = runs.failed.state.findings.map(({ fingerprint }) => fingerprint);
  const location = { path: 'src/users.js', lines: { begin: 2 } };
  expect(parsed('gitlab', runs.failed)).toMatchObject([
    { description: INJECTION.title, check_name: 'review/security', severity: 'blocker', fingerprint: first, location },
    { description: EXPIRY.title, severity: 'major', fingerprint: second },
  ]);
});

describe('JUnit', () => {
  test('counts its cases, and gives each a name of its own', () => {
    const elements = elementsOf(renderReport('junit', runs.failed));
    expect(elements[1]).toMatchObject({ tag: 'testsuite', tests: '6', failures: '3', errors: '0', skipped: '1' });
    expect(new Set(elements.filter(({ tag }) => tag === 'testcase').map(({ name }) => name)).size).toBe(6);
    expect(renderReport('junit', runs.failed)).toContain('>src/users.js:2 (critical)');
  });

  test('stays well formed whatever a model writes', () => {
    const result = resultOf(runs.failed.state);
    const texts = fc.oneof(fc.constant(HOSTILE), fc.string({ unit: 'binary' }), fc.string());
    const property = fc.property(texts, (text) => {
      const findings = [{ ...result.findings[0], title: text, detail: text, path: text }];
      expect(elementsOf(renderJUnit({ ...result, findings }))).toHaveLength(8);
    });
    fc.assert(property);
  });
});

describe('only a pass reads as clean', () => {
  const marks = (run) => [
    parsed('sarif', run).runs[0].results.length,
    parsed('gitlab', run).length,
    elementsOf(renderReport('junit', run)).filter(({ tag }) => tag === 'error' || tag === 'failure').length,
    renderAnnotations(resultOf(run.state)).length,
  ];

  test('a pass', () => expect(marks(runs.clean)).toEqual([0, 0, 0, 0]));

  test.each(['unanswered', 'unfinished', 'inconclusive workflow', 'failed workflow'])('%s', (name) => {
    expect(marks(runs[name])).not.toContain(0);
    expect(parsed('sarif', runs[name]).runs[0].invocations).toEqual([{ executionSuccessful: name.startsWith('fail') }]);
  });

  test('an override does not hide that nobody reviewed', () => {
    const override = { outcome: 'pass', reason: 'An outage', by: 'ann' };
    const run = { state: { ...runs.unanswered.state, override } };
    expect(marks(run)).not.toContain(0);
    expect(parsed('gitlab', run)[0].description).toContain('Overridden by ann');
  });
});

describe('in Actions', () => {
  const result = resultOf(runs.hostile.state);

  test('an annotation is one line, whatever it quotes', () => {
    const lines = renderAnnotations(result).trimEnd().split('\n');
    expect(lines).toHaveLength(3);
    for (const line of lines) expect(line).toMatch(/^::(error|warning) file=[^:,]+,line=\d,endLine=\d,title=[^:,]+::/);
    expect(lines.join()).toContain('file=src/é [1]%2C a%3Ab#%25.js,');
    expect(lines.join()).toContain('50%250A%0A');
    expect(lines.join()).not.toContain('##[');
  });

  test('many findings fit the limits', () => {
    const many = { ...result, findings: Array(50).fill(result.findings[0]) };
    expect(renderAnnotations(many).match(/^::/gm)).toHaveLength(10);
    const summary = renderMarkdown(many, { limit: 10_000 });
    expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(10_000);
    expect(marked.parse(summary)).toMatch(
      /^<h2>FAIL.*and 30 more findings.*<p>The rest is too long[^\n]*\n<\/details>.*Score card.*<table>/s,
    );
  });
});

test('a fenced fix is shown as code', async () => {
  const run = await played({ gemini: [{ ...INJECTION, fix: '```js\nif (id) {\n  bind(id);\n}\n```' }], codex: [] });
  expect(renderReport('text', run)).toMatch(/Fix {4}if \(id\) \{\n {14}bind\(id\);\n {12}\}\n/);
  expect(marked.parse(renderReport('markdown', run))).toContain('<pre><code>if (id) {\n  bind(id);\n}');
});
