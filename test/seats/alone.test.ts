import { expect, onTestFinished, test } from 'vitest';
import { ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { councilJson } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';

test.each([
  [['large'], ['large', 'large'], 'same_model'],
  [['large', 'small'], ['large', 'small'], 'cross_family'],
])('with only Ollama and %j, a council needs no configuration', async (installed, asked, independence) => {
  const answer = ({ model }) => ({
    pieces: [JSON.stringify({ model, message: { content: JSON.stringify(opinion()) }, done: true })],
  });
  const ollama = await startChatServer([answer], ollamaRoutes(installed.map((name) => ({ name }))));
  onTestFinished(() => ollama.close());
  const { root } = createRepo().write({ 'a.ts': 'export const a = 1;\n' });

  const { json } = await councilJson(['--mode', 'ci', '--uncommitted'], {
    cwd: root,
    env: { OLLAMA_HOST: ollama.url },
  });
  expect(json).toMatchObject({ outcome: 'pass', independence });
  expect(ollama.chats.map(({ body }) => body.model)).toEqual(expect.arrayContaining(asked));
  expect(ollama.chats).toHaveLength(2);
});
