import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addFloorHits } from '../../../src/findings/floor-findings.ts';
import { applyWaivers, waiverFor } from '../../../src/findings/waivers/waivers.ts';
import { openGaps, scoreRun } from '../../../src/workflows/council/scores.ts';
import { AT, exposure, floorHit, injection, sample } from '../../support/findings.ts';
import { stateOf, turn } from '../../support/scored-run.ts';

const { raise, answer, subject } = sample();
const by = (seat, fields) => raise({ [seat]: [injection(fields)] });
const both = (fields) => raise({ a: [injection(fields)], b: [injection(fields)] });
const waived = (findings) =>
  applyWaivers(findings, [waiverFor(findings[0], subject, { reason: 'Fine.', by: 'Test', at: 0 })], subject);
const MEDIUM = { severity: 'medium' };
const security = (...args) => scoreRun(stateOf(...args)).dimensions[0];

test.each([
  ['under 15, the mean', [84, 70], {}, 77, 'mean'],
  ['a ×2 role with a counting finding', [84, 70], { findings: by('b', { severity: 'low' }) }, 74.7, 'weighted'],
  ['not for a finding in another dimension', [84, 70], { findings: by('b', { dimension: 'style' }) }, 77, 'mean'],
  ["nor for another seat's", [84, 70], { findings: by('a', MEDIUM) }, 77, 'mean'],
  ['the chairman has no say in a mean', [84, 70], { chairman: 10 }, 77, 'mean'],
  ['a gap of 15 is never averaged', [85, 70], {}, 70, 'unresolved'],
  [
    'the lowest stands on a medium finding',
    [50, 90],
    { findings: by('a', { severity: 'medium' }), chairman: 88 },
    50,
    'evidence',
  ],
  ['not on a low one', [50, 90], { findings: by('a', { severity: 'low' }), chairman: 88 }, 88, 'chairman'],
  ["nor on the other seat's", [50, 90], { findings: by('b', MEDIUM), chairman: 60 }, 60, 'chairman'],
  ['the chairman is held below the highest', [50, 90], { chairman: 100 }, 90, 'chairman'],
  ['and above the lowest', [50, 90], { chairman: 0 }, 50, 'chairman'],
  ['a score with only dead findings is set aside', [20, 90], { findings: by('a', AT.invented) }, 90, 'mean'],
  [
    'one that still counts keeps it',
    [20, 90],
    { findings: raise({ a: [injection(AT.invented), exposure()] }) },
    20,
    'evidence',
  ],
  [
    "with none left, the chairman's, unbounded",
    [20, 30],
    { findings: both(AT.invented), chairman: 95 },
    95,
    'chairman',
  ],
  ["without one, the members' lowest", [20, 30], { findings: both(AT.invented) }, 20, 'lowest'],
  ['waived findings leave it out', [20, 30], { findings: waived(both()), chairman: 25 }, null, 'left_out'],
  ['a critical finding caps it', [92, 92], { findings: by('a', { severity: 'critical' }) }, 35, 'capped'],
  ['a high one too, whatever the chairman gives', [60, 90], { findings: by('b'), chairman: 88 }, 55, 'capped'],
  ["and a floor check's", [92, 92], { findings: addFloorHits([], [floorHit()]) }, 35, 'capped'],
  ['a lower score is left alone', [20, 20], { findings: by('a') }, 20, 'mean'],
  ['a rebuttal moves no score', [80, 80], { turns: [turn('a', { security: 0 }, { stage: 'rebuttal' })] }, 80, 'mean'],
])('%s', (_, scores, options, score, rule) => {
  expect(security(scores, options)).toMatchObject({ score, rule });
});

test("the chairman's latest score for the dimension stands", () => {
  const later = (scores, round) => turn('chair', scores, { stage: 'synthesis', round });
  expect(security([50, 90], { chairman: 60, turns: [later({ security: 70 }, 2), later({}, 3)] }).score).toBe(70);
});

test("over shards, a seat's score is its lowest that is not set aside", () => {
  const turns = [turn('a', { security: 76 }, { shard: 1 }), turn('b', { security: 95 }, { shard: 1 })];
  expect(security([20, 80], { turns }).bySeat).toEqual({ a: 20, b: 80 });
  expect(security([20, 80], { turns, findings: by('a', AT.invented) })).toMatchObject({ score: 78, setAside: [] });
});

test('the basis names the scores and what was set aside', () => {
  expect(security([20, 90], { findings: by('a', AT.invented) })).toMatchObject({
    basis: 'the only score, b 90; a 20 set aside, because the findings for it do not count',
    bySeat: { a: 20, b: 90 },
    setAside: ['a'],
  });
});

test('the basis names the finding that caps a score, and what the seats gave', () => {
  expect(security([92, 92], { findings: by('a', { severity: 'critical' }) }).basis).toBe(
    'capped at 35, because F1 is critical; otherwise the mean of a 92 and b 92',
  );
});

test('the basis says how a gap was settled', () => {
  expect(
    [{ findings: by('a') }, { chairman: 70 }, { chairman: 100 }, {}].map((how) => security([50, 90], how).basis),
  ).toEqual([
    'the lowest of a 50 and b 90, because F1 supports it',
    "the chairman's 70, because a 50 and b 90 are far apart",
    "the chairman's 100, limited to the range of a 50 and b 90",
    'the lowest of a 50 and b 90, because the chairman did not settle the gap',
  ]);
});

test('a blocker in no dimension of the preset caps the heaviest', () => {
  const findings = by('a', { severity: 'critical', dimension: 'injection' });
  expect(scoreRun(stateOf([92, 92], { findings })).dimensions).toMatchObject([{ score: 35 }, { score: 80 }]);
});

test('the total is the weighted mean of the dimensions that are left', () => {
  expect(scoreRun(stateOf([60, 64]))).toMatchObject({ total: 66.5, grade: 'D', verdict: 'D' });
  expect(scoreRun(stateOf([20, 30], { findings: waived(both()) }))).toMatchObject({ total: 80, grade: 'B' });
  expect(scoreRun(stateOf([]))).toMatchObject({ total: null, grade: null, verdict: null, consensus: null });
  // 66.62 × 0.75 + 20 = 69.965
  expect(scoreRun(stateOf([66.62, 66.62]))).toMatchObject({ total: 69.9, grade: 'D' });
});

test("a preset's bands give the verdict", () => {
  const verdicts = [80, 60, 0].map((min, index) => ({ min, label: ['Buy', 'Hold', 'Pass'][index] }));
  const rules = { preset: { verdicts, dimensions: [{ id: 'security', weight: 1 }] } };
  expect([80, 79, 59].map((score) => scoreRun(stateOf([score, score], { rules })).verdict)).toEqual([
    'Buy',
    'Hold',
    'Pass',
  ]);
});

test.each([
  ['Strong', [80, 90], { findings: by('a') }],
  ['Moderate', [50, 90], { chairman: 70 }],
  ['Moderate', [80, 90], { findings: answer(by('a', { severity: 'medium' }), 'b', 'dispute', AT.guard) }],
  ['Divergent', [80, 90], { findings: answer(by('a'), 'b', 'dispute', AT.guard) }],
  ['Divergent', [50, 90], {}],
  [null, [80], {}],
])('consensus %s for %j', (consensus, scores, options) => {
  expect(scoreRun(stateOf(scores, options)).consensus).toBe(consensus);
});

test('a gap is open until evidence or the chairman settles it', () => {
  expect(openGaps(stateOf([50, 90]))).toEqual([{ dimension: 'security', bySeat: { a: 50, b: 90 } }]);
  expect(openGaps(stateOf([50, 90], { chairman: 70 }))).toEqual([]);
  expect(openGaps(stateOf([50, 90], { findings: by('a') }))).toEqual([]);
});

describe('reviewing again', () => {
  const carried = (findings) =>
    findings.map((f) => ({ ...f, sources: f.sources.map((s) => ({ ...s, carried: 'intact' })) }));
  const open = carried(by('a'));
  const behind = [open[0].fingerprint];

  test.each([
    ['a finding behind it still counts', [90, 90], open, behind, [], 40],
    ['it no longer does', [90, 80], waived(open), behind, ['b.ts'], 85],
    ['there was none, and a file is carried', [90, 90], [], [], ['b.ts'], 40],
    ['there was none, and every file was read again', [90, 90], [], [], [], 90],
    ['the new score is lower', [30, 30], [], [], ['b.ts'], 30],
    ['no seat was asked', [], [], [], ['b.ts'], 40],
  ])('an earlier 40, when %s', (_, scores, findings, fingerprints, carriedFiles, expected) => {
    const lineage = {
      kind: 'incremental',
      carriedFiles,
      scores: [{ dimension: 'security', score: 40, findings: fingerprints }],
    };
    expect(security(scores, { findings, lineage }).score).toBe(expected);
  });
});

test("property: a score stays in the members' range, ignores the order of answers, and never averages a gap", () => {
  const raised = [
    [],
    by('a', MEDIUM),
    by('b', MEDIUM),
    by('a', { severity: 'low' }),
    by('b', AT.invented),
    both(MEDIUM),
  ];
  fc.assert(
    fc.property(
      fc.nat(100),
      fc.nat(100),
      fc.option(fc.nat(100), { nil: undefined }),
      fc.constantFrom(...raised),
      (a, b, chairman, findings) => {
        const state = stateOf([a, b], { chairman, findings });
        const card = scoreRun(state);
        const [{ score }] = card.dimensions;
        expect(score).toBeGreaterThanOrEqual(Math.min(a, b));
        expect(score).toBeLessThanOrEqual(Math.max(a, b));
        if (Math.abs(a - b) >= 15) expect([a, b, chairman]).toContain(score);
        expect(Math.abs(card.total - (score * 0.75 + 20))).toBeLessThan(0.15);
        expect(scoreRun({ ...state, turns: state.turns.toReversed() })).toEqual(card);
      },
    ),
    { numRuns: 200 },
  );
});
