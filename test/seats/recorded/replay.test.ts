import { onTestFinished, test, vi } from 'vitest';
import { createSeatRegistry } from '../../../src/seats/registry.ts';
import { tempFolder } from '../../support/repo.ts';
import { SCENES, transcriptCommand } from './scenes.ts';

test.each(Object.entries(SCENES))('the recorded %s', async (name, { play }) => {
  const [vendor] = name.split('-');
  const folder = tempFolder();
  for (const key of ['CODEX_API_KEY', 'ANTHROPIC_API_KEY', 'GEMINI_API_KEY']) vi.stubEnv(key, 'dummy');
  const registry = createSeatRegistry({ seats: { [vendor]: { command: transcriptCommand(name, folder) } } });
  onTestFinished(async () => {
    await registry.close();
    vi.unstubAllEnvs();
  });
  await play(registry.seat(vendor), folder);
});
