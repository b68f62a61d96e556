import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addFloorHits } from '../../../src/findings/floor-findings.ts';
import { failure } from '../../../src/seats/failure.ts';
import { decideCouncil } from '../../../src/workflows/council/gate.ts';
import { AT, exposure, floorHit, injection, sample } from '../../support/findings.ts';
import { stateOf, turn } from '../../support/scored-run.ts';

const { raise, answer, subject } = sample();
const GOOD = [90, 90];
const critical = (fields) => injection({ severity: 'critical', ...fields });
const found = (...claims) => ({ findings: raise({ a: claims }) });
const mixed = raise({ a: [injection({ severity: 'low' })], b: [critical(AT.invented)] });
const outside = raise({ a: [critical(AT.outside)] });
const lockFile = { ...subject, files: [{ path: 'package-lock.json', hunks: [], skipped: 'lock file' }] };
const floor = addFloorHits([], [floorHit()]);
const tests = (state) => ({
  rules: { doneWhen: ['npm test'] },
  checks: state ? [{ name: 'npm test', state, detail: 'no tree' }] : [],
});
const carriedAll = (score) => ({
  shards: [],
  lineage: {
    kind: 'incremental',
    carriedFiles: ['src/db.ts'],
    scores: [{ dimension: 'security', score, findings: [] }],
  },
});

test.each([
  ['a clean review', GOOD, {}, 'pass', 'the score 87.5 reaches the 70 needed'],
  ['a critical finding', GOOD, found(critical()), 'fail', 'To pass, fix 1 critical finding (F1)'],
  ['the same with a seat missing', [90], found(critical()), 'fail', '1 critical finding'],
  ['a disputed one', GOOD, { findings: answer(found(critical()).findings, 'b', 'dispute', AT.guard) }, 'fail', 'F1'],
  [
    'a refuted one',
    GOOD,
    { findings: answer(found(critical()).findings, 'chair', 'dispute', AT.guard) },
    'pass',
    'No finding blocks',
  ],
  ['one outside the change, with no ruling', GOOD, { findings: outside }, 'inconclusive', 'got no ruling (F1)'],
  ['the same, ruled out', GOOD, { findings: answer(outside, 'chair', 'dispute') }, 'pass', 'No finding blocks'],
  ['the same, upheld', GOOD, { findings: answer(outside, 'chair', 'agree') }, 'fail', 'F1'],
  ['the chairman unsure of it', GOOD, { findings: answer(outside, 'chair', 'unsure') }, 'inconclusive', 'no ruling'],
  ['a member disputing it', GOOD, { findings: answer(outside, 'b', 'dispute', AT.guard) }, 'inconclusive', 'no ruling'],
  ['its seat withdrawing it', GOOD, { findings: answer(outside, 'a', 'withdraw') }, 'inconclusive', 'no ruling'],
  [
    'a medium one outside the change',
    GOOD,
    found(injection({ ...AT.outside, severity: 'medium' })),
    'pass',
    'No finding blocks',
  ],
  ['high findings at the limit', GOOD, { ...found(injection()), gate: { min_score: 60 } }, 'pass', 'No finding blocks'],
  ['and over it', GOOD, found(injection(), exposure()), 'fail', 'fix at least 1 of 2 high findings (F1, F2)'],
  [
    'an unverified critical',
    GOOD,
    found(critical(AT.invented)),
    'inconclusive',
    '1 critical claim could not be verified (F1)',
  ],
  ['an unverified high within the limit', GOOD, found(injection(AT.invented)), 'pass', 'No finding blocks'],
  ['one that would tip it', GOOD, found(injection(AT.invented), exposure()), 'inconclusive', 'would fail the gate'],
  ['an unverified critical source of a low finding', GOOD, { findings: mixed }, 'inconclusive', 'critical claim'],
  ['the same, withdrawn', GOOD, { findings: answer(mixed, 'b', 'withdraw') }, 'pass', 'No finding blocks'],
  ['a low score', [60, 64], {}, 'fail', 'The score 66.5 is below the 70 needed: improve security first'],
  ['a score at the limit', [60, 64], { gate: { min_score: 66.5 } }, 'pass', '66.5'],
  ['a low score without quorum', [10], {}, 'inconclusive', 'No quorum: 1 of 2'],
  ['a shard without quorum', GOOD, { shards: [{}, {}] }, 'inconclusive', '1 of 2 shards'],
  ['a command that passed', GOOD, tests('passed'), 'pass', 'No finding blocks'],
  ['one that could not run', GOOD, tests('not_run'), 'inconclusive', '`npm test` was not run: no tree'],
  ['one with no check yet', GOOD, tests(), 'inconclusive', '`npm test` was not run'],
  ['no seat', [], { participants: [], rules: { quorum: 0 } }, 'inconclusive', 'council doctor'],
  ['no seat and a floor hit', [], { participants: [], findings: floor }, 'fail', '1 critical finding'],
  ['an empty change', [], { shards: [], subject: { ...subject, files: [] } }, 'inconclusive', 'Nothing to review'],
  ['only a lock file', [], { shards: [], subject: lockFile }, 'pass', 'No seat read this change'],
  ['only a lock file, with a secret', [], { shards: [], subject: lockFile, findings: floor }, 'fail', 'F1'],
  [
    'a document with no text',
    [],
    { shards: [], subject: { ...lockFile, kind: 'documents' } },
    'inconclusive',
    'no text',
  ],
  ['text that reached no shard', [], { shards: [] }, 'inconclusive', '1 changed file reached no seat'],
  ['a question', GOOD, { subject: { ...subject, kind: 'question', files: [] } }, 'pass', 'No finding blocks'],
  ['every file carried from a pass', [], carriedAll(85), 'pass', 'the score 85'],
  ['every file carried from a fail', [], carriedAll(55), 'fail', 'The score 55'],
])('%s', (_, scores, options, outcome, reason) => {
  const decision = decideCouncil(stateOf(scores, options));
  expect([decision.outcome, decision.reasons[0]]).toEqual([outcome, expect.stringContaining(reason)]);
});

test('a missing quorum names each seat, with the cause and remedy of its last attempt', () => {
  const failed = (seat, ...cause) => turn(seat, {}, { status: 'failed', answer: null, failure: failure(...cause) });
  const turns = [failed('a', 'crashed', 'exit 1'), failed('a', 'rate_limit', '\u001b[31mslow\ndown.')];
  expect(decideCouncil(stateOf([], { turns })).reasons).toEqual([
    'No quorum: 0 of 2 required opinions',
    'a: rate limit: slow down. Wait a minute, then `council resume`.',
    'b has not given its opinion.',
  ]);
});

test('property: no scores pass a run that lacks its quorum or holds a critical claim that nobody answered', () => {
  const scores = fc.array(fc.nat(100), { maxLength: 2 });
  const claims = fc.subarray([critical(), critical(AT.invented), exposure()]);
  fc.assert(
    fc.property(scores, claims, fc.nat(100), (given, raised, chairman) => {
      fc.pre(given.length < 2 || raised.some(({ severity }) => severity === 'critical'));
      const state = stateOf(given, { ...found(...raised), chairman, gate: { min_score: 0 } });
      expect(decideCouncil(state).outcome).not.toBe('pass');
    }),
  );
});
