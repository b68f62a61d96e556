import { expect, test } from 'vitest';
import { carryFindings } from '../../../src/findings/carry.ts';
import { applyWaivers, waiverFor } from '../../../src/findings/waivers/waivers.ts';
import { councilJson } from '../../support/cli.ts';
import { claim, linesOf, reviewOf } from '../../support/findings.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';

const RUN = 'return db.query(sql);';
const WORD = { reason: 'The statement is constant.', by: 'Test', at: 0 };
const fn = (heading, ...body) => [`${heading} {`, ...body.map((line) => `  ${line}`), '}'];
const COUNT = fn('function count()', 'const sql = COUNT_ALL;', RUN);
const SEARCH = fn('function search(text)', 'const sql = PREFIX + text;', RUN);

const raw = (line, more) =>
  claim({ path: 'db.js', line, quote: RUN, title: 'Raw SQL is run unchecked', severity: 'low', ...more });

function raised(lines, line, more) {
  const review = reviewOf({}, { 'db.js': linesOf(lines) });
  return { ...review, findings: review.raise({ a: [raw(line, more)] }) };
}

function waiverOf(...where) {
  const { findings, subject } = raised(...where);
  return waiverFor(findings[0], subject, WORD);
}

function statusUnder(waiver, ...where) {
  const { findings, subject } = raised(...where);
  return applyWaivers(findings, [waiver], subject)[0].status;
}

test.each([
  ['its line, below a new copy', [...SEARCH, ...COUNT], 7, 'waived'],
  ['not that copy', [...SEARCH, ...COUNT], 3, 'standing'],
  ['nor a copy of its whole body', [...COUNT, 'function other() {', ...COUNT.slice(1)], 7, 'standing'],
  ['nor the same text in another function once its own has gone', SEARCH, 3, 'standing'],
  [
    'nor a copy in its own function',
    fn('function count()', 'if (text) {', '  sql += text;', `  ${RUN}`, '}', 'const sql = COUNT_ALL;', RUN),
    4,
    'standing',
  ],
  ['its line in a renamed function', ['function total() {', ...COUNT.slice(1)], 3, 'waived'],
  [
    'its line with a new signature, block and neighbours',
    [
      ...SEARCH,
      'export async function count(',
      '  table,',
      ') {',
      '  try {',
      '    log(sql);',
      `    ${RUN}`,
      '  } catch {}',
      '}',
    ],
    10,
    'waived',
  ],
])('a waiver covers %s', (_, lines, line, status) => {
  expect(statusUnder(waiverOf(COUNT, 3), lines, line)).toBe(status);
});

test('methods of one name are told apart by their class, and each has its own waiver', () => {
  const lines = ['Users', 'Orders'].flatMap((name) => [`class ${name}:`, '    def all(self):', `        ${RUN}`]);
  expect([3, 6].map((line) => statusUnder(waiverOf(lines, 3), lines, line))).toEqual(['waived', 'standing']);
  expect(waiverOf(lines, 3).id).not.toBe(waiverOf(lines, 6).id);
});

test('it covers its severity and less', () => {
  const waiver = waiverOf(COUNT, 3, { severity: 'high' });
  const statuses = ['low', 'high', 'critical'].map((severity) => statusUnder(waiver, COUNT, 3, { severity }));
  expect(statuses).toEqual(['waived', 'waived', 'standing']);
});

test('an entry with no place or severity keeps its finding waived, and hides no other blocker on a copy', () => {
  const high = { severity: 'high' };
  const old = { ...waiverOf(COUNT, 3, high), place: undefined, severity: undefined };
  const both = [...SEARCH, ...COUNT];
  expect(statusUnder(old, COUNT, 3, { ...high, detail: 'In other words.' })).toBe('waived');
  expect(statusUnder(old, both, 7, high)).toBe('waived');
  expect(statusUnder(old, both, 3, { severity: 'critical', detail: 'The caller picks the text.' })).toBe('standing');
});

test('a carried finding keeps to its own copy, and a claim on another does not merge under its waiver', () => {
  const { findings, subject } = raised(COUNT, 3);
  const waivers = [waiverOf(COUNT, 3)];
  const later = reviewOf({}, { 'db.js': linesOf(SEARCH, COUNT) });
  const carried = carryFindings(applyWaivers(findings, waivers, subject), later.checker);
  expect(applyWaivers(later.raise({ a: [raw(3)] }, carried), waivers, later.subject)).toMatchObject([
    { status: 'waived', evidence: { line: 7 } },
    { status: 'standing', evidence: { line: 3 } },
  ]);
  const beside = later.raise({ a: [raw(6, { quote: 'const sql = COUNT_ALL;' })] }, carried);
  expect(applyWaivers(beside, waivers, later.subject)).toMatchObject([{ status: 'waived' }]);
});

test('a waiver from a CI result for a low finding does not hide a later critical on the same text', async () => {
  const repo = createRepo().write({ 'db.js': linesOf(COUNT) });
  const seats = scriptedSeats(
    { a: { default: opinion([raw(3)]) }, chair: { default: { summary: 'So it is.' } } },
    { quorum: 1 },
  );
  const run = (args, input) => councilJson(args, { cwd: repo.root, input });
  const review = [...seats.args, '--mode', 'ci', '--accept-new-waivers', '--fresh'];
  await run(['waive', 'F1', '--from', '-', '--reason', WORD.reason], (await run(review)).stdout);

  repo.write({ 'db.js': linesOf(SEARCH, COUNT) });
  seats.rescript('a', { opinion: opinion([raw(3, { severity: 'critical' }), raw(7)]) });
  const { exitCode, json } = await run(review);
  expect([exitCode, ...json.findings.map(({ line, status }) => `${line} ${status}`)]).toEqual([
    1,
    '3 standing',
    '7 waived',
  ]);
});
