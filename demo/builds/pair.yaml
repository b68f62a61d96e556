request: Charge 4.90 for shipping, and nothing for orders of 50.00 or more.

turns:
  - when: Charge 4.90 for shipping
    looks: [reading README.md, searching for shipping]
    thinks: Work in cents. One threshold, and a test on each side of it.
    edits:
      - path: src/shipping.mjs
        put: |
          const FEE = 490;
          const FREE_FROM = 5000;

          /** What shipping costs for an order of this many cents. */
          export function shipping(cents) {
            return cents > FREE_FROM ? 0 : FEE;
          }
      - path: test/shipping.test.mjs
        put: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { shipping } from '../src/shipping.mjs';

          test('a small order pays', () => assert.equal(shipping(4999), 490));
          test('a large order is free', () => assert.equal(shipping(8000), 0));
    answer:
      summary: Added `shipping`, in cents. An order of 49.99 pays 4.90 and one of 80.00 pays nothing. Both are tested.
      verdict: FINAL
      commit_subject: Charge for shipping below 50.00
  - when: An order of exactly 50.00 pays for shipping
    looks: [reading src/shipping.mjs]
    thinks: '"Or more" takes in 50.00 itself. I tested both sides and not the edge.'
    edits:
      - path: test/shipping.test.mjs
        find: "shipping(8000), 0));"
        put: |-
          shipping(8000), 0));
          test('exactly 50.00 is free', () => assert.equal(shipping(5000), 0));
      - { path: src/shipping.mjs, find: cents > FREE_FROM, put: cents >= FREE_FROM }
    answer:
      summary: The reviewer is right. An order of exactly 50.00 now ships free, and a third test holds that.
      verdict: FINAL
      commit_subject: Ship an order of exactly 50.00 free

reviews:
  - when: Charge 4.90 for shipping
    looks: [reading src/shipping.mjs, reading test/shipping.test.mjs]
    thinks: The tests try 49.99 and 80.00. The request turns on 50.00.
    findings:
      - path: src/shipping.mjs
        quote: "return cents > FREE_FROM ? 0 : FEE;"
        title: An order of exactly 50.00 pays for shipping
        detail: The request says "50.00 or more", and the comparison leaves 50.00 out.
        dimension: correctness
        severity: high
        fix: Compare with >=, and test the edge.
    answer:
      summary: The tests pass, but none of them is at the threshold, and **that is where the code is wrong**.
      verdict: BLOCK
      checks:
        - { check: A small order pays 4.90, evidence: FEE is 490 cents., result: holds }
        - { check: No fractions are used for money, evidence: All amounts are whole cents., result: holds }
        - { check: 50.00 ships free, evidence: 5000 > 5000 is false., result: fails }
      recomputed: { what: Shipping for 50.00, how: By following the comparison, value: "490", agrees: false }
  - when: Charge 4.90 for shipping
    looks: [reading src/shipping.mjs, reading test/shipping.test.mjs]
    thinks: The edge again, from both sides.
    answer:
      summary: 49.99 pays and 50.00 does not, and a test now stands on each side of that edge.
      verdict: PASS
      checks:
        - { check: 49.99 pays 4.90, evidence: 4999 >= 5000 is false., result: holds }
        - { check: 50.00 ships free, evidence: 5000 >= 5000 is true., result: holds }
        - { check: No test was weakened, evidence: Both earlier tests are unchanged., result: holds }
      recomputed: { what: Shipping for 50.00, how: By following the comparison, value: "0", agrees: true }
