request: PLAN.md

turns:
  - when: "This phase: phase-1"
    looks: [reading PLAN.md, searching for cents]
    thinks: Sum the lines, then take the discount off the sum.
    edits:
      - path: src/cart.mjs
        put: |
          /** The price of a cart in cents, with `percent` taken off. */
          export function total(cart, percent = 0) {
            const sum = cart.reduce((cents, item) => cents + item.cents * item.quantity, 0);
            return (sum * (100 - percent)) / 100;
          }
      - path: test/cart.test.mjs
        put: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { total } from '../src/cart.mjs';

          test('adds up the items', () => assert.equal(total([{ cents: 250, quantity: 4 }]), 1000));
          test('takes the discount off', () => assert.equal(total([{ cents: 1000, quantity: 1 }], 15), 850));
    answer:
      summary: Added `total`, which sums the items and takes the discount off, with a test of each.
      status: implemented
      files_touched: [src/cart.mjs, test/cart.test.mjs]
      acceptance_results: [Both tests give whole cents.]
  - when: A discount leaves a fraction of a cent
    looks: [reading src/cart.mjs]
    thinks: The reviewer is right. My test used a price that divides evenly.
    edits:
      - path: test/cart.test.mjs
        find: "15), 850));"
        put: |-
          15), 850));
          test('rounds to a cent', () => assert.equal(total([{ cents: 999, quantity: 1 }], 15), 849));
      - { path: src/cart.mjs, find: return (sum * (100 - percent)) / 100;, put: return Math.round((sum * (100 - percent)) / 100); }
    answer:
      summary: The total is now rounded once, after the discount. The reviewer's example is a new test.
      status: implemented
      files_touched: [src/cart.mjs, test/cart.test.mjs]
      acceptance_results: [15% off 999 cents gives 849.]
      patch_dispositions: [{ target_index: 0, disposition: applied }]
  - when: "This phase: phase-2"
    looks: [reading PLAN.md, reading src/cart.mjs]
    thinks: A Map, so that a code such as "constructor" finds nothing.
    edits:
      - path: src/codes.mjs
        put: |
          const CODES = new Map([
            ['WELCOME', 10],
            ['SPRING', 15],
          ]);

          export function percentOff(code) {
            return CODES.get(code.toUpperCase()) ?? 0;
          }
      - path: test/codes.test.mjs
        put: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { percentOff } from '../src/codes.mjs';

          test('knows a code in any case', () => assert.equal(percentOff('Spring'), 15));
          test('gives nothing for an unknown code', () => assert.equal(percentOff('FREE'), 0));
    answer:
      summary: Added `percentOff` and two codes, with tests for letter case and for an unknown code.
      status: implemented
      files_touched: [src/codes.mjs, test/codes.test.mjs]
      acceptance_results: ['"Spring" gives 15.']

reviews:
  - when: "This phase: phase-1"
    looks: [reading src/cart.mjs, reading test/cart.test.mjs]
    thinks: The tests pass, but both use round prices. What about 999 cents?
    findings:
      - path: src/cart.mjs
        quote: return (sum * (100 - percent)) / 100;
        title: A discount leaves a fraction of a cent
        detail: 15% off 999 cents gives 849.15, and the phase asks for whole cents.
        dimension: correctness
        severity: high
        fix: Round once, after the discount.
    answer:
      summary: The sum is right and the tests pass, but only because their prices divide evenly. **15% off 999 cents is 849.15.**
      verdict: PATCH_REQUIRED
  - when: "This phase: phase-1"
    looks: [reading src/cart.mjs, reading test/cart.test.mjs]
    thinks: Rounded once, at the end, so errors cannot add up over the items.
    answer:
      summary: The total is rounded once, after the discount, and a test holds the case that failed.
      verdict: PASS
  - when: "This phase: phase-2"
    looks: [reading src/codes.mjs, reading test/codes.test.mjs]
    thinks: An unknown code must give 0, and never undefined.
    answer:
      summary: Codes match in any letter case, and an unknown one gives 0. Both are tested.
      verdict: PASS
