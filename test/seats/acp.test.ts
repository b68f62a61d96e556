// The real CLIs are in test/vendors. This covers what they cannot be made to do.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { acpSeat } from '../../src/seats/acp/seat.ts';
import { tempFolder } from '../support/repo.ts';
import { askSeat } from '../support/seat-contract.ts';

const AGENT = fileURLToPath(new URL('../support/scripted-agent.mjs', import.meta.url));
const seat = acpSeat('agent', { command: [process.execPath, AGENT] });
const play = (actions, options) => askSeat(seat, { prompt: JSON.stringify(actions), ...options });
const permission = (kind, ...paths) => ({
  call: ['session/request_permission', { toolCall: { kind, locations: paths.map((path) => ({ path })) } }],
});

afterAll(() => seat.close());

test('logs, broken lines, split characters and U+2028 leave the answer whole', async () => {
  const noise = { print: 'Starting…\r\n{"broken\n{"id":{}}\n\n' };
  expect(await play([noise, { dribble: '日\u2028本' }, { say: '語' }])).toMatchObject({ text: '日\u2028本語' });
});

test('a reviewer is refused every permission, and offered no files', async () => {
  const actions = [permission('edit', 'a.txt'), permission('read', 'a.txt'), { call: ['fs/read_text_file', {}] }];
  expect((await play(actions)).text).toBe('reject_once reject_once -32601 ');
});

test('a builder is granted edits inside its worktree alone', async () => {
  const [folder, outside] = [tempFolder(), tempFolder()];
  symlinkSync(outside, join(folder, 'link'));
  symlinkSync(join(outside, 'absent'), join(folder, 'dangling'));
  const granted = [permission('edit', join(folder, 'new/a.txt')), permission('edit', '..dots')];
  const refused = [
    ...['link/a', 'link/../a', 'dangling', '../a', '.GIT/config', `${folder}-b/a`].map((path) =>
      permission('edit', path),
    ),
    permission('edit', 'a.txt', join(outside, 'a.txt')),
    permission('edit'),
    permission('execute', 'a.txt'),
  ];
  const { text } = await play([...granted, ...refused], { folder, access: 'write' });
  expect(text).toBe('allow_once '.repeat(granted.length) + 'reject_once '.repeat(refused.length));
});

test('an agent that dies is quoted, and replaced for the next conversation', async () => {
  const { failure } = await play([{ say: 'half' }, { die: '\u001b[31mout of memory' }]);
  expect(failure).toMatchObject({ kind: 'crashed', detail: expect.stringMatching(/code 7: out of memory$/) });
  expect(await play([{ say: 'back' }])).toMatchObject({ text: 'back' });
});

test.each([
  ['line', 'crashed'],
  ['noise', 'crashed'],
  ['answer', 'invalid_answer'],
])('an endless %s ends the turn as %s', async (flood, kind) => {
  expect((await play([{ flood }])).failure.kind).toBe(kind);
});
