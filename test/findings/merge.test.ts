import { expect, test } from 'vitest';
import { supporters } from '../../src/findings/finding.ts';
import { addFloorHits } from '../../src/findings/floor-findings.ts';
import {
  AFTER,
  AT,
  claim,
  exposure,
  floorHit,
  injection,
  injectionReworded,
  linesOf,
  padding,
  QUERY,
  reviewOf,
  sample,
} from '../support/findings.ts';

const { raise } = sample();
const seats = (findings) => findings.map(({ sources }) => sources.map(({ seat, index }) => seat + index).join(' '));
const crash = (fields) =>
  claim({ ...AT.result, title: 'Crashes on an empty result', dimension: 'correctness', ...fields });

test('two wordings of an issue merge, keeping every source and the highest severity', () => {
  const findings = raise({
    a: [injection()],
    b: [crash({ severity: 'low' }), injectionReworded({ severity: 'critical' })],
  });
  expect(seats(findings)).toEqual(['a0 b1', 'b0']);
  expect(findings[0]).toMatchObject({ severity: 'critical', title: 'Unescaped input reaches the database' });
});

test('a source whose citation fails lends no severity', () => {
  const findings = raise({
    a: [injection({ ...AT.invented, severity: 'critical' })],
    b: [injection({ severity: 'medium' })],
  });
  expect(findings).toMatchObject([{ severity: 'medium', status: 'standing', evidence: { quote: QUERY } }]);
});

test('a shared line and its identifiers make no merge', () => {
  expect(seats(raise({ a: [injection()], b: [exposure()] }))).toEqual(['a0', 'b0']);
});

test('nothing merges across files', () => {
  const two = reviewOf({}, { 'src/db.ts': AFTER, 'src/copy.ts': AFTER });
  expect(two.raise({ a: [injection()], b: [injection({ path: 'src/copy.ts' })] })).toHaveLength(2);
});

test("a seat's own findings merge only when they repeat quote and text", () => {
  expect(seats(raise({ a: [injection(), injectionReworded(), injection()] }))).toEqual(['a0 a2', 'a1']);
});

test('location pairs up one kind of issue in two places', () => {
  const twice = reviewOf({}, { 'src/db.ts': linesOf(QUERY, padding('a', 38), QUERY) });
  const findings = twice.raise({
    a: [injection({ line: 1 }), injection({ line: 40 })],
    b: [injectionReworded({ line: 40 }), injectionReworded({ line: 1 })],
  });
  expect(seats(findings)).toEqual(['a0 b1', 'a1 b0']);
  expect(findings[0].fingerprint).not.toBe(findings[1].fingerprint);
});

test('findings on a question merge on text alone, in Chinese too', () => {
  const findings = reviewOf({}, {}, { kind: 'question' }).raise({
    a: [claim({ title: '迁移计划没有回滚方案' }), claim({ title: 'The budget ignores hiring' })],
    b: [claim({ title: '缺少回滚方案' })],
  });
  expect(seats(findings)).toEqual(['a0 b0', 'a1']);
  expect(findings.map(({ status }) => status)).toEqual(['standing', 'standing']);
});

test('numbers go by severity, then support, and are kept', () => {
  const first = raise({ a: [crash({ severity: 'low' }), exposure(), injection()], b: [injectionReworded()] });
  expect(seats(first)).toEqual(['a2 b0', 'a1', 'a0']);
  const later = raise(
    { b: [claim({ ...AT.removed, title: 'Login is gone', severity: 'critical' }), crash()] },
    first,
    1,
  );
  expect(later.map(({ id, severity }) => `${id} ${severity}`)).toEqual([
    'F1 high',
    'F2 high',
    'F3 high',
    'F4 critical',
  ]);
  expect(later[0]).toBe(first[0]);
  expect(seats(later)[2]).toBe('a0 b1');
  expect(supporters(later[2])).toEqual(['a']);
});

test('a fingerprint survives rewording, moved lines and a shorter quote, and not a change of the code', () => {
  const printOf = (text, raised) => reviewOf({}, { 'src/db.ts': text }).raise({ a: [raised] })[0].fingerprint;
  const original = printOf(AFTER, injection());
  expect(printOf(`// moved\n${AFTER}`, injectionReworded({ quote: 'name = ${name}' }))).toBe(original);
  expect(printOf(AFTER.replace('users', 'people'), injection({ quote: 'name = ${name}' }))).not.toBe(original);
});

test('floor hits become critical findings once, after those that there are', () => {
  const hits = [floorHit(), floorHit({ check: 'command', digest: 'd2', path: null, line: null, quote: null })];
  const once = addFloorHits(raise({ a: [injection()] }), hits);
  expect(once.slice(1)).toMatchObject([
    { id: 'F2', severity: 'critical', status: 'standing', sources: [] },
    { id: 'F3', severity: 'critical', status: 'standing', evidence: { path: null } },
  ]);
  expect(addFloorHits(once, hits)).toEqual(once);
});
