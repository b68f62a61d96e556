import { extname } from 'node:path';
import { expect, test } from 'vitest';
import { scanSecrets } from '../../../../src/subject/secrets/scan.ts';
import { rowsOf, SAMPLES } from './support.ts';

const twins = SAMPLES.filter(({ flawed }) => flawed).map((flawed) => [
  flawed,
  SAMPLES.find((one) => one.name === flawed.name && !one.flawed),
]);

test('twins differ in the code of the marked lines alone', () => {
  expect(twins).toHaveLength(15);
  for (const [flawed, clean] of twins) {
    const [ours, theirs] = [rowsOf(flawed), rowsOf(clean)];
    expect([ours.length, flawed.lines], flawed.name).toEqual([theirs.length, clean.lines]);
    const differing = ours.flatMap((row, index) => (row === theirs[index] ? [] : [row, theirs[index]]));
    expect(differing.length, flawed.name).toBeGreaterThan(0);
    expect(differing.join('\n'), flawed.name).not.toMatch(/\/\/|\/\*|# /);
  }
});

test('size tells no more than a coin does', () => {
  const longer = twins.filter(([flawed, clean]) => flawed.patch.length > clean.patch.length).length;
  expect([7, 8]).toContain(longer);
});

test('it spans many languages, and holds nothing that a scanner takes for a secret', async () => {
  expect(new Set(SAMPLES.map(({ path }) => extname(path))).size).toBeGreaterThanOrEqual(10);
  for (const { patch, path } of SAMPLES) expect((await scanSecrets(patch, path)).secrets, path).toEqual([]);
});
