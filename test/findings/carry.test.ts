import { expect, test } from 'vitest';
import { carryFindings, closeCarried } from '../../src/findings/carry.ts';
import { addFloorHits } from '../../src/findings/floor-findings.ts';
import { settle } from '../../src/findings/status.ts';
import {
  AFTER,
  AT,
  BEFORE,
  exposure,
  floorHit,
  injection,
  injectionReworded,
  QUERY,
  reviewOf,
  sample,
} from '../support/findings.ts';

const first = sample();
const earlier = first.raise({ a: [injection({ severity: 'critical' })] });
const marks = (findings) => findings.map(({ id, status, history }) => `${id} ${status} ${history}`);
const REWRITTEN = 'const rows = store.raw(everyUser.concat(byName, name));';
const EDITED = AFTER.replace(QUERY, REWRITTEN);

function reviewAgain(text, { findings = earlier, opinions = {}, reply } = {}) {
  const review = reviewOf({ 'src/db.ts': BEFORE }, { 'src/db.ts': text });
  const raised = review.raise(opinions, carryFindings(findings, review.checker));
  return closeCarried(reply ? review.answer(raised, ...reply) : raised);
}

test('touching the file, or even the line, fixes nothing by silence', () => {
  const [finding] = reviewAgain(`// touched\n${AFTER.replace(QUERY, `  ${QUERY} // fine`)}`);
  expect(finding).toMatchObject({ status: 'standing', history: 'open', severity: 'critical', evidence: { line: 13 } });
  expect(finding.fingerprint).toBe(earlier[0].fingerprint);
});

test.each([
  ['into a file that the base has', { 'src/old.ts': BEFORE }, { 'src/old.ts': AFTER }],
  [
    'and rewriting most of it',
    { 'src/db.ts': BEFORE },
    { 'src/users.ts': `export function find(id) {\n${QUERY}\n}\n` },
  ],
])('moving its file %s fixes nothing', (_how, before, after) => {
  const { checker } = reviewOf(before, after);
  expect(marks(closeCarried(carryFindings(earlier, checker)))).toEqual(['F1 standing open']);
});

test.each([
  ['another keyword', QUERY.replace('const', 'let')],
  ['a new name', QUERY.replace('{name}', '{userName}')],
  ['other quotation marks', "const rows = db.query('SELECT * FROM users WHERE name = ' + name);"],
  ['wrapping', QUERY.replace('(', '(\n    ').replace(');', ',\n  );')],
])('a line that is touched by %s is fixed only by a ruling that nobody opposes', (_how, line) => {
  const text = AFTER.replace(QUERY, line);
  const fixedBy = { quote: line };
  expect(reviewAgain(text)).toMatchObject([{ status: 'standing', history: 'open', evidence: { line: 12 } }]);
  expect(marks(reviewAgain(text, { reply: ['b', 'dispute'] }))).toEqual(['F1 standing open']);
  expect(marks(reviewAgain(text, { reply: ['b', 'dispute', fixedBy] }))).toEqual(['F1 fixed fixed']);
  const opinions = { a: [injection({ ...fixedBy, severity: 'medium' })] };
  expect(reviewAgain(text, { opinions })).toMatchObject([{ status: 'standing', severity: 'medium' }]);
  expect(marks(reviewAgain(text, { opinions, reply: ['b', 'dispute', fixedBy] }))).toEqual(['F1 disputed open']);
});

test('adjacent quoted lines are not found again far apart, and a line put between them needs a ruling', () => {
  const [open, use] = ['const file = open(path);', 'send(file.read());'];
  const findings = reviewOf({}, { 'a.ts': `${open}\n${use}\n` }).raise({
    a: [injection({ path: 'a.ts', line: 1, quote: `${open}\n${use}` })],
  });
  const after = (between) =>
    closeCarried(carryFindings(findings, reviewOf({}, { 'a.ts': `${open}\n${between}${use}\n` }).checker));
  expect(marks(after('// Nothing is checked here, and nothing need be.\n'))).toEqual(['F1 standing open']);
  expect(after('allow(user);\n')[0].sources[0].beforeEdit).toMatchObject({ line: 1, endLine: 2 });
  expect(marks(after('other();\n'.repeat(40)))).toEqual(['F1 fixed fixed']);
});

test('changed code counts until the opinions are in, is then fixed, and is not carried further', () => {
  const { checker } = reviewOf({ 'src/db.ts': BEFORE }, { 'src/db.ts': EDITED });
  expect(marks(carryFindings(earlier, checker))).toEqual(['F1 standing open']);
  const fixed = reviewAgain(EDITED, { opinions: { b: [exposure({ quote: REWRITTEN })] } });
  expect(marks(fixed)).toEqual(['F1 fixed fixed', 'F2 standing new']);
  expect(marks(reviewAgain(EDITED, { findings: fixed }))).toEqual(['F2 standing open']);
});

test('it stays open when its own seat raises it again in other words', () => {
  const findings = reviewAgain(EDITED, { opinions: { a: [injectionReworded({ quote: REWRITTEN })] } });
  expect(findings).toMatchObject([
    { status: 'standing', history: 'open', severity: 'high', evidence: { quote: REWRITTEN } },
  ]);
});

test('a seat that rules that it is still there keeps it open', () => {
  expect(marks(reviewAgain(EDITED, { reply: ['b', 'agree', { quote: REWRITTEN }] }))).toEqual(['F1 standing open']);
  expect(marks(reviewAgain(EDITED, { reply: ['b', 'agree'] }))).toEqual(['F1 unverified open']);
});

test('a refuted one is not fixed, and counts again once the code that refuted it has gone', () => {
  const refuted = reviewAgain(AFTER, { reply: ['chair', 'dispute', AT.guard] });
  expect(marks(refuted)).toEqual(['F1 refuted open']);
  expect(marks(reviewAgain(AFTER, { findings: refuted }))).toEqual(['F1 refuted open']);
  expect(marks(reviewAgain(AFTER.replace(AT.guard.quote, ''), { findings: refuted }))).toEqual(['F1 standing open']);
  expect(marks(reviewAgain(AFTER, { findings: refuted, opinions: { b: [injection()] } }))).toEqual([
    'F1 standing open',
  ]);
});

test('a finding on a removed line is fixed when the line is back', () => {
  const findings = first.raise({ a: [injection(AT.removed)] });
  const restored = AFTER.replace('  assertShort', `  ${AT.removed.quote}\n  assertShort`);
  expect(marks(reviewAgain(EDITED, { findings }))).toEqual(['F1 standing open']);
  expect(marks(reviewAgain(restored, { findings }))).toEqual(['F1 fixed fixed']);
});

test('a finding follows a new file to its next name', () => {
  const findings = reviewOf({}, { 'src/db.ts': AFTER }).raise({ a: [injection()] });
  const carried = closeCarried(carryFindings(findings, reviewOf({}, { 'src/store.ts': AFTER }).checker));
  expect(carried).toMatchObject([{ status: 'standing', evidence: { path: 'src/store.ts' } }]);
});

test('an unverified finding is not fixed by silence, and an unverified source keeps nothing open', () => {
  expect(marks(reviewAgain(EDITED, { findings: first.raise({ a: [injection(AT.invented)] }) }))).toEqual([
    'F1 unverified open',
  ]);
  const merged = first.raise({ a: [injection()], b: [injection(AT.invented)] });
  expect(marks(reviewAgain(EDITED, { findings: merged }))).toEqual(['F1 fixed fixed']);
});

test("the user's triage is carried, and floor findings are not", () => {
  const triage = { accepted: true, severity: { to: 'low', reason: 'Internal.' }, waiver: null };
  const findings = addFloorHits([settle({ ...earlier[0], triage })], [floorHit()]);
  expect(reviewAgain(AFTER, { findings })).toMatchObject([{ severity: 'low', triage }]);
});

test('its own seat cannot lower it by raising it again more mildly', () => {
  const findings = reviewAgain(AFTER, { opinions: { a: [injection({ severity: 'low' })] } });
  expect(reviewAgain(AFTER, { findings })).toMatchObject([{ severity: 'critical' }]);
});
