import { expect, onTestFinished, test } from 'vitest';
import { ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { council } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

test("a seat has its own effort, and a run's outranks it, is not reused across and outlasts a resume", async () => {
  const answer = { answer: JSON.stringify(opinion()) };
  const api = await startChatServer([answer, { fault: 'quota' }, answer]);
  const local = await startChatServer([answer], ollamaRoutes([{ name: 'small' }]));
  for (const server of [api, local]) onTestFinished(() => server.close());
  const seats = {
    api: { type: 'openai', base_url: api.url, model: 'm', effort: 'Low' },
    local: { type: 'ollama', base_url: local.url },
  };
  const { args } = scriptedSeats({}, { members: ['api', 'local'], chairman: 'api', seats });
  const { root: cwd } = createRepo({ 'a.js': '' }).write({ 'a.js': 'run();\n' });

  expect((await council(['--mode', 'ci', ...args], { cwd })).exitCode).toBe(0);
  expect((await council(['--mode', 'ci', '--effort', 'max', ...args], { cwd })).exitCode).toBe(3);
  expect((await council(['resume'], { cwd })).exitCode).toBe(0);
  expect(api.chats.map(({ body }) => body.reasoning_effort)).toEqual(['low', 'max', 'max']);
  expect(local.chats.map(({ body }) => body.think)).toEqual([undefined, 'high']);
});
