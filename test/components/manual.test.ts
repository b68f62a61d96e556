import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { CHANGE_KEYS } from '../../components/change/keys.ts';
import { RUN_CHANGE_KEYS } from '../../components/change/run-keys.tsx';
import { describeKeys } from '../../components/keys/binding.ts';
import { RUN_KEYS } from '../../components/run/keys/table.ts';
import { START_KEYS } from '../../components/start/start-keys.tsx';
import { PATCH_KEYS } from '../../components/work/patch-keys.tsx';

const MANUAL = fileURLToPath(new URL('../../docs/room.md', import.meta.url));

// `npm run docs:keys` rewrites the tables.
test('the manual lists exactly the keys that the room has', async () => {
  const keys = [
    ...START_KEYS.map((key) => ({ ...key, group: 'Start screen' })),
    ...RUN_KEYS,
    ...CHANGE_KEYS,
    ...RUN_CHANGE_KEYS,
    ...PATCH_KEYS,
  ];
  const lineOf = (key) => [`\`${describeKeys(key).replaceAll(' ', '` `')}\``, key.help];
  const generated = [...new Set(keys.map(({ group }) => group))]
    .map((group) => table([group, 'Action'], keys.filter((key) => key.group === group).map(lineOf)))
    .join('\n\n');
  const manual = readFileSync(MANUAL, 'utf8').replace(
    /(?<=<!-- keys -->\n)[^]*(?=<!-- \/keys -->)/,
    () => `\n${generated}\n\n`,
  );
  expect(manual).toContain(generated);
  await expect(manual).toMatchFileSnapshot(MANUAL);
});

test('no key has two meanings in a run', () => {
  const keys = RUN_KEYS.flatMap((binding) => binding.keys);
  expect(keys).toEqual([...new Set(keys)]);
  // These do in the change what they do among the panes.
  const shared = [...CHANGE_KEYS, ...RUN_CHANGE_KEYS]
    .flatMap((binding) => binding.keys)
    .filter((key) => keys.includes(key));
  expect(shared.toSorted()).toEqual(['/', 'J', 'K', '[', ']', 'c', 'e', 'enter', 'left', 'right']);
});

/** Aligned as the formatter would. */
function table(head, rows) {
  const widths = head.map((_, x) => Math.max(...[head, ...rows].map((row) => row[x].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, x) => cell.padEnd(widths[x])).join(' | ')} |`)
    .join('\n');
}
