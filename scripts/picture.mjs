// Plays the demo in a real pseudo-terminal, and saves the README's pictures. They look best with JetBrains Mono installed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { realTerminal } from '../test/support/terminal.mjs';
import { root } from './install.mjs';
import { pictureOf } from './terminal-picture.mjs';

const env = { ...process.env, NO_COLOR: '' };
const terminal = await realTerminal([process.execPath, join(root, 'dist/council.js'), 'demo'], {
  env,
  columns: 132,
  rows: 42,
});
try {
  await terminal.see('✓ opinions');
  await terminal.see('✓ synthesis', ' FAIL ');
  await save('room');
  terminal.resize(132, 18);
  await terminal.press('C').see('Files', '✓ reproduced');
  await save('change');
} finally {
  await terminal.press('ctrl+c').exited;
}

async function save(name) {
  await sleep(500);
  writeFileSync(join(root, `docs/${name}.png`), pictureOf(terminal.xterm, { zoom: 1.5 }));
}
