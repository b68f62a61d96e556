import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { describeKeys } from '../../components/kit/keys.ts';
import { RUN_KEYS } from '../../components/run/run-keys.ts';
import { START_KEYS } from '../../components/start/start-keys.ts';

const MANUAL = fileURLToPath(new URL('../../docs/room.md', import.meta.url));

// `npm run docs:keys` rewrites the tables.
test('the manual lists exactly the keys that the room has', async () => {
  const keys = [...START_KEYS.map((key) => ({ ...key, group: 'Start screen' })), ...RUN_KEYS];
  const tables = [...new Set(keys.map(({ group }) => group))].map((group) => [
    `| ${group} | |`,
    '|---|---|',
    ...keys
      .filter((key) => key.group === group)
      .map((key) => `| \`${describeKeys(key).replaceAll(' ', '` `')}\` | ${key.help} |`),
  ]);
  const generated = tables.map((lines) => lines.join('\n')).join('\n\n');
  const manual = readFileSync(MANUAL, 'utf8').replace(
    /(?<=<!-- keys -->\n)[^]*(?=<!-- \/keys -->)/,
    () => `${generated}\n`,
  );
  expect(manual).toContain(generated);
  await expect(manual).toMatchFileSnapshot(MANUAL);
});

test('no key has two meanings in a run', () => {
  const keys = RUN_KEYS.flatMap((binding) => binding.keys);
  expect(keys).toEqual([...new Set(keys)]);
});
