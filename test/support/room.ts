import { onTestFinished } from 'vitest';
import { runRoom } from '../../components/room.tsx';
import { virtualTerminal } from './terminal.mjs';

/** The whole room, Ink included, on an emulated terminal. `closed` resolves with the last session once it has quit. */
export async function enterRoom(councils, { request = null, columns = 120, rows = 36 } = {}) {
  const terminal = virtualTerminal({ columns, rows });
  const closed = runRoom({ councils, request, preset: null }, terminal.streams);
  onTestFinished(async () => {
    terminal.press('ctrl+c');
    await closed.catch(() => {});
    await councils.close();
  });
  await terminal.see('council');
  return Object.assign(terminal, { closed });
}
