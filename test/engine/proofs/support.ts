import { createRepo } from '../../support/repo.ts';

export const RIGHT = '  return items.reduce((sum, item) => sum + item.price, 0);';
export const WRONG = '  return items.slice(1).reduce((sum, item) => sum + item.price, 0);';

export const cart = (...body) => ({ 'cart.mjs': `export function total(items) {\n${body.join('\n')}\n}\n` });

/** A branch whose `total` leaves the first item out. */
export function brokenCart() {
  return createRepo(cart(RIGHT)).branch('feature').commit(cart(WRONG), 'Skip the header');
}

export const script = (call = 'total([{ price: 2 }, { price: 3 }])', expected = 5) => ({
  files: [
    {
      path: 'proof.mjs',
      content: `import { total } from './cart.mjs';
const [expected, actual] = [${expected}, ${call}];
console.log('PROOF ' + JSON.stringify({ expected, actual }));
process.exit(expected === actual ? 0 : 1);
`,
    },
  ],
  command: 'node proof.mjs',
});

/** Right on both sides. */
export const HARMLESS = script('total([])', 0);
export const BROKEN = script('totl([])');

export const skipped = (more = {}) => ({
  path: 'cart.mjs',
  line: 2,
  quote: WRONG.trim(),
  title: 'The first item is never counted',
  detail: 'slice(1) drops the first item from the total.',
  dimension: 'correctness',
  severity: 'high',
  proof: script(),
  ...more,
});

export const reply = (stance, more = {}) => ({
  summary: 'I looked again.',
  responses: [{ finding: 'F1', reason: 'As I read it.', stance, ...more }],
});
