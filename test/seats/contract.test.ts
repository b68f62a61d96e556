import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createSeatRegistry } from '../../src/seats/registry.ts';
import { ollamaRoutes, startChatServer } from '../support/chat-server.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { seatContract } from '../support/seat-contract.ts';

const FAKE = fileURLToPath(new URL('../support/fake-program.mjs', import.meta.url));
const seatOf = (settings) => createSeatRegistry({ seats: { mine: settings } }).seat('mine');

for (const type of ['command', 'acp']) {
  seatContract(type, (steps) => {
    const folder = tempFolder();
    const file = join(folder, 'steps');
    writeFiles(folder, { steps: JSON.stringify(steps), 'steps.log': '', 'steps.heard': '' });
    const program = steps[0].fault === 'not_installed' ? 'no-such-program' : 'node';
    return {
      seat: onText(seatOf({ type, command: [program, FAKE, type, file] }), () => writeFileSync(`${file}.heard`, 'yes')),
      requests: () => readFileSync(`${file}.log`, 'utf8').split('\n').slice(0, -1),
    };
  });
}

for (const type of ['openai', 'ollama']) {
  seatContract(type, async (steps) => {
    const server = await startChatServer(steps, ollamaRoutes([{ name: 'small' }]));
    if (steps[0].fault === 'not_installed') server.close();
    return { ...server, seat: seatOf({ type, base_url: server.url, model: 'small' }) };
  });
}

/** The same seat, which also tells `heard` of any progress. */
function onText(seat, heard) {
  const open = (options) => {
    const conversation = seat.open(options);
    const ask = (request) =>
      conversation.ask({
        ...request,
        onProgress(progress) {
          request.onProgress(progress);
          heard();
        },
      });
    return { ...conversation, ask };
  };
  return { ...seat, open };
}
