import { expect, test } from 'vitest';
import { runReviewRoom } from '../../components/room.tsx';
import { CouncilError } from '../../src/common/errors.ts';
import { enterRoom } from '../support/room.ts';
import { stagedRun } from '../support/staged-run.ts';
import { virtualTerminal } from '../support/terminal.mjs';

const REFUSAL = new CouncilError('The seat is not trusted.', 'Run `council trust`.');

function hostThat(convene) {
  const route = () => ({ preset: 'default', because: 'no keyword' });
  return { route, convene, prepare: () => Promise.reject(REFUSAL), recent: async () => [], close: async () => {} };
}

test('a request that cannot be convened shows why, and stays in the box', async () => {
  const room = await enterRoom(hostThat(() => Promise.reject(REFUSAL)));
  await room.press('My long request').see(/Subject +The seat is not trusted/);
  await room.press('enter').see('That did not work', 'council trust');
  await room.press('esc', '!').see('› My long request!');
});

test('a request from the command line that cannot be convened is an error for the shell', async () => {
  let refuse;
  const room = await enterRoom(
    hostThat(() => new Promise((_, reject) => (refuse = reject))),
    { request: 'Review' },
  );
  refuse(REFUSAL);
  await expect(room.closed).rejects.toBe(REFUSAL);
});

test('a council that is convened after the user has quit is handed back, to be closed', async () => {
  let arrive;
  const room = await enterRoom(
    hostThat(() => new Promise((resolve) => (arrive = resolve))),
    { request: 'Review' },
  );
  await room.see('Convening');
  await room.press('ctrl+c').until(() => room.xterm.buffer.active.type === 'normal');
  const { session } = stagedRun();
  arrive(session);
  expect(await room.closed).toBe(session);
});

test('a fault while drawing gives the terminal back, and is thrown', async () => {
  const terminal = virtualTerminal();
  const { session, progress } = stagedRun();
  const closed = runReviewRoom(session, terminal.streams);
  await terminal.see('Gemini');
  session.refusal = () => {
    throw new Error('a planted fault');
  };
  progress('gemini', { type: 'text', text: 'More' });
  await expect(closed).rejects.toThrow('a planted fault');
  await terminal.until(() => terminal.xterm.buffer.active.type === 'normal');
});
