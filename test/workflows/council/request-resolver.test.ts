import { expect, test } from 'vitest';
import { holdCouncil, testCouncils } from '../../support/council.ts';
import { opinion } from '../../support/seats.ts';

const content = { default: opinion() };
const seats = { gemini: content, codex: content, claude: content };

test('a named document that does not exist is noted', async () => {
  const { councils } = await testCouncils(seats);
  const { start } = await councils.plan(
    'Is the plan (docs/pln.md) sound? See https://example.com/a.md on Node.js',
    null,
  );
  expect(start.subject.notes).toEqual([expect.stringContaining('docs/pln.md, but there is no such file')]);
});

test('a secret in a done_when command reaches the command, and neither the record nor a prompt', async () => {
  const token = `ghp_${'edeaaff3f1774ad2888673770c6d64Zq9XyW'}`;
  const command = `node -e "process.exit(process.argv[1].length)" ${token}`;
  const { session, state, seatRegistry } = await holdCouncil(seats, { flags: { done_when: [command] } });
  expect(state.checks.at(-1)).toMatchObject({ state: 'failed', detail: expect.stringContaining('code 40') });
  expect(JSON.stringify([session.run.events, seatRegistry.calls.map(({ prompt }) => prompt)])).not.toContain(
    token.slice(4, 20),
  );
});
