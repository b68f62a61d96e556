import { expect, test } from 'vitest';
import { plainCopy } from '../../src/report/inert.ts';
import { proofBlock } from '../../src/report/markdown/proof.ts';
import { proofResult } from '../../src/report/result/proof.ts';
import { proofWords } from '../../src/report/words/proof.ts';

const subject = { description: 'feature → main' };

function proofOf(expected, actual, content = 'check();') {
  const side = (result, value) => ({
    result,
    expected: JSON.stringify(expected),
    actual: JSON.stringify(value),
    output: content,
  });
  const script = { files: [{ path: '<b>.mjs', content }], command: 'node x' };
  const proof = { state: 'reproduced', script, base: side('right', expected), change: side('wrong', actual), runs: 3 };
  return plainCopy(proofResult({ proof, fix: null }));
}

test('values that differ never look alike, however long they are and whatever differs', () => {
  const long = 'x'.repeat(500);
  for (const [expected, actual] of [
    ['a\tb', 'a  b'],
    ['a\r', 'a'],
    [`${long}1${long}`, `${long}2${long}`],
  ]) {
    const [wanted, base, change] = proofWords(proofOf(expected, actual), subject).values.map(([, value]) => value);
    expect([base === wanted, change === wanted, change.length < 170]).toEqual([true, false, true]);
  }
});

test('a script and its values stay text in Markdown', () => {
  const hostile = '```\n</details><img src=x> @someone';
  const block = proofBlock(proofOf('`<i>`', '<i>', hostile), { subject });
  expect(block).toContain(`\`\`\`\`\n${hostile}\n\`\`\`\``);
  expect(block.replace(/(`+)[^]*?\1(?!`)/g, '').match(/<[^>]*>/g)).toEqual([
    '<details>',
    '<summary>',
    '</summary>',
    '</details>',
  ]);
});
