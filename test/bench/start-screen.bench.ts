// From Enter on the start screen to a request at the model's API, with the real CLIs on instant mocks.
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT_COMMAND, council } from '../support/cli.ts';
import { realTerminal } from '../support/terminal.mjs';
import { mockVendors } from '../vendors/clis.ts';
import { createChange, review } from '../vendors/review.ts';

const ROUNDS = 5;
const TYPING_MS = 4000;

export async function measure() {
  let arrivals = [];
  const timed = (request) => {
    arrivals.push(performance.now());
    return review(request);
  };
  const { env, close } = await mockVendors({ gemini: timed, codex: timed, claude: timed });
  const cwd = createChange().root;
  const [first, both, cold] = [[], [], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    arrivals = [];
    let start = performance.now();
    await council(['review this change', '--fresh'], { cwd, env });
    cold.push(arrivals[1] - start);

    const room = await realTerminal([process.execPath, BUILT_COMMAND, '--fresh'], {
      cwd,
      env: { ...process.env, ...env },
    });
    await room.see('1 file');
    room.child.write('review this change');
    await sleep(TYPING_MS);
    arrivals = [];
    start = performance.now();
    room.child.write('\r');
    await room.see('✓ synthesis');
    first.push(arrivals[0] - start);
    both.push(arrivals[1] - start);
    room.press('ctrl+c');
    await room.exited;
  }
  close();
  const median = (times) => Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]);
  return [
    {
      what: 'Enter to the first request, prepared on the start screen',
      value: `${median(first)} ms (both members: ${median(both)} ms)`,
      baseline: `${median(cold)} ms for both from the command line`,
    },
  ];
}
