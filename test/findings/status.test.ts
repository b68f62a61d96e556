import { describe, expect, test } from 'vitest';
import { addFloorHits } from '../../src/findings/floor-findings.ts';
import { settle } from '../../src/findings/status.ts';
import { AT, floorHit, injection, reviewOf, sample } from '../support/findings.ts';

const review = sample();
const debate = (findings, replies, { answer } = review) =>
  replies.reduce((list, reply) => answer(list, ...reply), findings)[0];
const one = (fields) => review.raise({ a: [injection(fields)] });
const two = (fields, second = fields) => review.raise({ a: [injection(fields)], b: [injection(second)] });
const critical = { severity: 'critical' };

test.each([
  ['a citation that holds', one(), [], 'standing'],
  ['a dispute with a citation', one(), [['b', 'dispute', AT.guard]], 'disputed'],
  ['a dispute citing code beyond the change', one(), [['b', 'dispute', AT.outside]], 'disputed'],
  ['a dispute with none', one(), [['b', 'dispute']], 'standing'],
  ['a dispute with an invented one', one(), [['b', 'dispute', AT.invented]], 'standing'],
  [
    'a dispute given up',
    one(),
    [
      ['b', 'dispute', AT.guard],
      ['b', 'agree'],
    ],
    'standing',
  ],
  ['a high finding withdrawn', one(), [['a', 'withdraw']], 'disputed'],
  ['a medium one withdrawn', one({ severity: 'medium' }), [['a', 'withdraw']], 'withdrawn'],
  ['a low one withdrawn by one of two', two({ severity: 'low' }), [['a', 'withdraw']], 'disputed'],
  ['a withdrawal by a seat that did not raise it', one({ severity: 'low' }), [['b', 'withdraw']], 'standing'],
  ['an unverified critical withdrawn', one({ ...AT.invented, ...critical }), [['a', 'withdraw']], 'withdrawn'],
  ['the chairman with no citation', one(), [['chair', 'dispute']], 'standing'],
  ['the chairman citing the same line', one(), [['chair', 'dispute', AT.query]], 'standing'],
  [
    'the chairman citing it and a brace',
    one(AT.result),
    [['chair', 'dispute', { quote: 'return rows[0].id;\n}' }]],
    'standing',
  ],
  ['the chairman citing other lines', one(critical), [['chair', 'dispute', AT.guard]], 'refuted'],
  [
    'the chairman on a disputed one',
    one(),
    [
      ['b', 'dispute', AT.guard],
      ['chair', 'dispute'],
    ],
    'refuted',
  ],
  [
    'the chairman thinking again',
    one(),
    [
      ['chair', 'dispute', AT.guard],
      ['chair', 'agree'],
    ],
    'standing',
  ],
  [
    'the chairman on a critical of two seats',
    two(critical),
    [
      ['c', 'dispute', AT.guard],
      ['chair', 'dispute', AT.guard],
    ],
    'disputed',
  ],
  [
    'the same once one withdraws',
    two(critical),
    [
      ['b', 'withdraw'],
      ['chair', 'dispute'],
    ],
    'refuted',
  ],
  [
    "the chairman's reason on an unverified one",
    two({ ...AT.invented, ...critical }),
    [['chair', 'dispute']],
    'refuted',
  ],
  ['the same with no reason', one(AT.invented), [['chair', 'dispute', { reason: ' ' }]], 'unverified'],
  ['code outside the hunks', one(AT.outside), [['b', 'agree']], 'pre_existing'],
  ['the chairman says that the change causes it', one(AT.outside), [['chair', 'agree']], 'standing'],
  ['its seat corrects it to a changed line', one(AT.outside), [['a', 'agree', AT.query]], 'standing'],
  ['its seat corrects a failed citation', one(AT.invented), [['a', 'agree', { quote: AT.query.quote }]], 'standing'],
  ['the chairman corrects it', one(AT.invented), [['chair', 'agree', AT.query]], 'standing'],
  ['another member cannot', one(AT.invented), [['b', 'agree', AT.query]], 'unverified'],
  ['a correction that fails too', one(AT.invented), [['a', 'agree', { quote: 'db.unsafe(name)' }]], 'unverified'],
  ['an id written loosely', one(), [['b', 'dispute', { ...AT.guard, finding: ' f1' }]], 'disputed'],
  ['a reply to no finding', one(), [['b', 'dispute', { ...AT.guard, finding: 'F11' }]], 'standing'],
  [
    'a floor finding',
    addFloorHits([], [floorHit()]),
    [
      ['b', 'dispute', AT.guard],
      ['chair', 'dispute', AT.guard],
    ],
    'standing',
  ],
])('%s', (_, findings, replies, status) => {
  expect(debate(findings, replies).status).toBe(status);
});

test('on a question, reasons take the place of citations', () => {
  const question = reviewOf({}, {}, { kind: 'question' });
  const after = (...reply) => debate(question.raise({ a: [injection()] }), [reply], question).status;
  expect([after('b', 'dispute'), after('b', 'dispute', { reason: '' }), after('chair', 'dispute')]).toEqual([
    'disputed',
    'standing',
    'refuted',
  ]);
});

test('a corrected finding has the fingerprint of one that was cited well at once', () => {
  expect(debate(one(AT.invented), [['a', 'agree', AT.query]]).fingerprint).toBe(one()[0].fingerprint);
});

describe('severity', () => {
  const moves = (severity, at = AT.query) => ['chair', 'agree', { ...at, severity }];
  const mixed = two({ severity: 'low' }, { ...AT.invented, ...critical });

  test.each([
    ['the chairman moves it one step', one(critical), [moves('low')], 'high'],
    ['and no further in a later round', one(critical), [moves('high'), moves('medium')], 'high'],
    ['upwards too', one(), [moves('critical')], 'critical'],
    ['not without a citation that holds', one(), [moves('low', AT.invented)], 'high'],
    ['not when two seats raised it', two(), [moves('medium')], 'high'],
    ['a member cannot', one(), [['b', 'agree', { ...AT.query, severity: 'low' }]], 'high'],
    ['a corrected source brings its own', mixed, [['b', 'agree', AT.query]], 'critical'],
    ["the chairman's mere agreement proves no graver source", mixed, [moves(null)], 'low'],
    ['unless it names that severity', mixed, [moves('critical')], 'critical'],
  ])('%s', (_, findings, replies, severity) => {
    expect(debate(findings, replies).severity).toBe(severity);
  });

  test("the user's wins, on a floor finding too, and taking it back restores the rule's", () => {
    for (const finding of [debate(one(), [moves('critical')]), ...addFloorHits([], [floorHit()])]) {
      const lowered = settle({
        ...finding,
        triage: { ...finding.triage, severity: { to: 'low', reason: 'Internal.' } },
      });
      expect(lowered.severity).toBe('low');
      expect(settle({ ...lowered, triage: finding.triage })).toEqual(finding);
      expect(settle(finding)).toBe(finding);
    }
  });
});
