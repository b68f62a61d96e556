import { expect, test } from 'vitest';
import { changedRepo, holdCouncil, testCouncils } from '../../support/council.ts';
import { enterRoom } from '../../support/room.ts';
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

test('words choose the subject of a plan and of the start screen, which say so', async () => {
  const repo = changedRepo().commit({ 'lib/a.js': 'a\n', 'b.js': 'b\n' }).branch('later').commit({ 'c.js': 'c\n' });
  const { councils } = await testCouncils(seats, { repo });
  const planned = async (request, preset = null) => {
    const { start, notes } = await councils.plan(request, preset);
    return [start.rules.preset.name, start.subject.files.map(({ path }) => path).join(' '), notes.join(' ')];
  };
  expect(await planned('the last commit')).toEqual([
    'code-review',
    'c.js',
    'Took "the last commit" to mean --commit HEAD.',
  ]);
  expect(await planned('only lib/')).toEqual(['code-review', 'lib/a.js', expect.stringContaining('--path lib/')]);
  expect((await planned('main..HEAD'))[1]).toBe('b.js c.js lib/a.js src/db.js');
  expect((await planned('review branch feature'))[1]).toBe('b.js lib/a.js src/db.js');
  expect(await planned('focus on security')).toEqual([
    'risk-assessment',
    '',
    expect.stringMatching(/later → main, 4 files\) is not reviewed.*"review this change"/),
  ]);
  const whole = ['risk-assessment', 'b.js c.js lib/a.js src/db.js', ''];
  expect(await planned('review this change', 'risk-assessment')).toEqual(whole);
  await expect(planned('review the last few commits')).rejects.toThrow('how many');
  await expect(planned('review PR 42')).rejects.toThrow('gh is not installed');
  expect((await councils.prepare('review PR 4', null)).subject.problem).toContain('when the review starts');

  const room = await enterRoom(councils);
  room.paste('only lib/');
  await room.see('later → main, only lib · 1 file');
  await room.see('Took "only lib/" to mean');
  repo.git('checkout', '-q', 'main');
  expect((await planned('focus on security'))[2]).toBe('');
});

test('a gate takes its rules from the base of the change that the words name', async () => {
  const repo = changedRepo()
    .commit({ 'council.config.yaml': 'quality_gate: { min_score: 11 }\n' })
    .commit({ 'a.js': 'a\n' });
  const request = 'the last commit';
  const { councils } = await testCouncils(seats, { repo, ci: true, request });
  const { start } = await councils.plan(request, null);
  expect([start.subject.files.length, start.rules.gate.min_score]).toEqual([1, 11]);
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
