import { expect, test } from 'vitest';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { askSeat, CONTRACT_SCHEMA } from '../support/seat-contract.ts';

const seatOf = (settings, folders) =>
  createSeatRegistry({ seats: { mine: { type: 'command', ...settings } } }, folders).seat('mine');
const run = (script, options) => askSeat(seatOf({ command: ['sh', '-c', script] }), options);

test('starts in the workspace with the prompt, the stage, the schema and only the listed variables', async () => {
  Object.assign(process.env, { MY_KEY: 'mine', GITHUB_TOKEN: 'not mine' });
  const folder = tempFolder();
  const script = 'cat - "$COUNCIL_SCHEMA"; echo " $PWD $COUNCIL_STAGE $COUNCIL_MODEL $MY_KEY$GITHUB_TOKEN"';
  const seat = seatOf({ command: ['sh', '-c', script], env: ['MY_KEY'] });
  const { text } = await askSeat(seat, { folder, prompt: 'Look.', model: 'large' });
  expect(text).toBe(`Look.${JSON.stringify(CONTRACT_SCHEMA)} ${folder} opinion large mine\n`);
  expect((await askSeat(seat, { prompt: '', turnSchema: { type: 'object' } })).text).toMatch(/^{"type":"object"} /);
  expect(seat.vendor).toBe('unknown');
});

test("a relative script is the user's, never the reviewed tree's", async () => {
  const [home, folder] = [tempFolder(), tempFolder()];
  writeFiles(home, { 'tools/review.sh': 'echo own' });
  writeFiles(folder, { 'tools/review.sh': 'echo planted', 'other.sh': 'echo planted' });
  const ask = (script) => askSeat(seatOf({ command: ['sh', script] }, [tempFolder(), home]), { folder });
  expect((await ask('tools/review.sh')).text).toBe('own\n');
  expect((await ask('other.sh')).failure.kind).toBe('not_installed');
});

test.each([
  ['echo "Quota exceeded for today"', 'quota'],
  ['echo "Please run /login" >&2', 'logged_out'],
  [`echo '{"error":{"message":"Invalid API key"}}'; exit 1`, 'logged_out'],
  [`echo '{"summary":"quota exceeded is handled"}'; exit 1`, 'crashed'],
  [`echo 'rate limited, retrying' >&2; echo '{"summary":"fine"}'`, undefined],
  ['cat /dev/zero', 'invalid_answer'],
])('`%s` gives the failure %s', async (script, kind) => {
  expect((await run(script)).failure?.kind).toBe(kind);
});

test('a crash names its error, even when a long prompt went unread', async () => {
  const script = 'printf "TypeError: x is null\\n    at main (seat.js:429:401)\\n" >&2; exit 7';
  const { failure } = await run(script, { prompt: 'x'.repeat(2_000_000) });
  expect(failure).toMatchObject({ kind: 'crashed', detail: 'it exited with code 7: TypeError: x is null' });
});
