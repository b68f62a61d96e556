import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { describeSeat } from '../../src/seats/catalogue.ts';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { tempFolder } from '../support/repo.ts';

afterEach(() => vi.unstubAllEnvs());

test('detection starts no program, takes neither agy nor a paid API, and asks Ollama only while a role is open', async () => {
  const ollama = await startChatServer([], ollamaRoutes([{ name: 'small' }]));
  onTestFinished(() => ollama.close());
  const bin = tempFolder();
  const install = (name) => writeFileSync(join(bin, name), `#!/bin/sh\n: > ${bin}/started`, { mode: 0o755 });
  vi.stubEnv('PATH', bin).stubEnv('OLLAMA_HOST', ollama.url).stubEnv('DEEPSEEK_API_KEY', 'dummy');

  for (const name of ['claude', 'agy', 'gemini', 'deepseek']) install(name);
  expect(await createSeatRegistry({ seats: {} }).detect()).toEqual(['gemini', 'claude', 'ollama']);
  install('codex');
  ollama.paths.length = 0;
  expect(await createSeatRegistry({ seats: {} }).detect()).toEqual(['gemini', 'codex', 'claude']);
  expect(ollama.paths).toEqual([]);
  expect(existsSync(join(bin, 'started'))).toBe(false);
});

test('an Ollama that never answers does not hold detection up', async () => {
  const ollama = await startChatServer([]);
  onTestFinished(() => ollama.close());
  ollama.server.removeAllListeners('request');
  vi.stubEnv('OLLAMA_HOST', ollama.url);
  expect(await createSeatRegistry({ seats: {} }).detect()).toEqual([]);
});

test('a built-in seat takes single settings, and loses its entry with another type', () => {
  const seatRegistry = createSeatRegistry({
    seats: { deepseek: { model: 'large' }, agy: { type: 'command', command: ['cat'] } },
  });
  expect(seatRegistry.seat('deepseek')).toMatchObject({ label: 'DeepSeek', vendor: 'deepseek', model: 'large' });
  expect(seatRegistry.seat('agy')).toMatchObject({ label: 'agy', vendor: 'unknown' });
  expect(seatRegistry.seat('agy')).toBe(seatRegistry.seat('agy'));
});

test.each(['codx', 'constructor'])('there is no seat named %s', (name) => {
  expect(() => createSeatRegistry({ seats: {} }).seat(name)).toThrow(`There is no seat named "${name}"`);
});

test('an unknown seat is answered with those that can sit', () => {
  const seats = { mine: { type: 'command', command: ['x'] }, half: { model: 'm' } };
  expect(() => describeSeat('other', seats)).toThrow(
    expect.objectContaining({ remedy: expect.stringContaining(', mine, or give it') }),
  );
});
