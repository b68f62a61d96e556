import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import { BUILT_COMMAND } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { isAlive, opinion, scriptedSeats } from '../support/seats.ts';
import { realTerminal } from '../support/terminal.mjs';

const CODES = '\u001b]0;renamed\u0007\u001b]52;c;aGk=\u0007\u001b[2J\r';
const PATH = 'src/a\u001b[31m日本.ts';
const CODE = 'export const total = price * count;';
const FINDING = {
  path: PATH,
  line: 1,
  quote: CODE,
  title: `Rounding${CODES} is lost`,
  detail: CODES,
  dimension: 'correctness',
  severity: 'critical',
};
const REVIEW = { opinion: { ...opinion([FINDING]), summary: `Before${CODES} after` } };
const HANG = { opinion: { $hang: true, $print: `{"summary":"Still ${JSON.stringify(CODES).slice(1, -1)}thinking` } };

/** Runs the room from a shell, which afterwards reports the exit code and the terminal's settings before and after. */
async function launch(members, { request = ['review the change'], env = {}, node = [], ...size } = {}) {
  const repo = createRepo()
    .branch('work')
    .commit({ [PATH]: `${CODE} // ${CODES}\n` });
  const seats = scriptedSeats({ ...members, chair: {} });
  const script =
    'echo earlier output; before=$(/bin/stty -g); "$@"; code=$?; [ "$before" = "$(/bin/stty -g)" ] && echo "same settings, exit $code"';
  const command = ['sh', '-c', script, 'sh', process.execPath, ...node, BUILT_COMMAND, ...request, ...seats.args];
  const terminal = await realTerminal(command, { cwd: repo.root, env: { ...process.env, ...env }, ...size });
  onTestFinished(async () => {
    terminal.child.kill();
    await terminal.exited;
  });
  return Object.assign(terminal, { seats, repo });
}

/** Waits for a frame that fills the terminal with whole boxes. */
function framed(terminal, boxes) {
  return terminal.until(() => {
    const lines = terminal.lines().map((line) => line.trimEnd());
    const corners = (corner) => terminal.text().split(corner).length - 1;
    return (
      lines[0].includes('council') &&
      lines.at(-2).endsWith('quit') &&
      lines
        .slice(2, -2)
        .every((line) => stringWidth(line) === terminal.xterm.cols - 1 && /^[╭│╰].*[╮│┃╯]$/.test(line)) &&
      ['╭', '╮', '╰', '╯'].every((corner) => corners(corner) === boxes)
    );
  }, 'a whole frame');
}

async function expectRestored(terminal, exitCode) {
  await terminal.exited;
  expect(terminal.xterm.buffer.active.type).toBe('normal');
  expect(terminal.xterm.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none' });
  expect(terminal.output.lastIndexOf('\u001b[?25h')).toBeGreaterThan(terminal.output.lastIndexOf('\u001b[?25l'));
  expect(terminal.output).not.toContain('\u001b[3J');
  expect(terminal.text()).toContain('earlier output');
  expect(terminal.text()).toContain(`same settings, exit ${exitCode}`);
}

async function resizeThroughAll(terminal, boxes) {
  for (const [columns, rows] of [
    [200, 50],
    [80, 24],
    [120, 30],
  ]) {
    terminal.resize(columns, rows);
    await framed(terminal, boxes);
  }
}

test('escape codes stay text, the editor gets the terminal, and quitting leaves a summary', async () => {
  const editor = join(tempFolder(), 'editor.sh');
  writeFileSync(editor, 'echo "editing at $1"; read line; echo "$line" >> "$2"\n');
  const terminal = await launch({ a: REVIEW, b: REVIEW }, { env: { EDITOR: `sh ${editor}`, CI: 'true' } });
  await terminal.see(' FAIL ', 'Rounding is lost', 'src/a日本.ts:1');
  await resizeThroughAll(terminal, 4);
  await terminal.press('1', '[', 'g').see('Before after');
  expect([terminal.title, terminal.clipboard, terminal.bells]).toEqual(['council · FAIL', null, 1]);
  expect(terminal.output).toContain('\u001b]9;council: FAIL\u001b\\');
  expect(terminal.xterm.modes.mouseTrackingMode).toBe('vt200');

  await terminal.press('e').see('editing at +1');
  expect(terminal.xterm.buffer.active.type).toBe('normal');
  terminal.press('typed there', 'enter');
  await framed(terminal, 4);
  expect(readFileSync(join(terminal.repo.root, PATH), 'utf8')).toContain('typed there');

  terminal.press('q');
  await expectRestored(terminal, 0);
  expect(terminal.text()).toMatch(/FAIL[^]*council show \w+/);
});

test('CJK typing and a paste reach one member whole, without colour, and Ctrl+C ends it', async () => {
  const terminal = await launch({ a: HANG }, { request: [], env: { NO_COLOR: '1' }, columns: 80, rows: 24 });
  await terminal.see('look at?');
  await terminal
    .press('変更をレビュー。', 'backspace')
    .paste(' this change\rsecond line')
    .see('変更をレビュー this change', 'second line');
  await terminal.press('enter').see('Still thinking');
  expect(terminal.seats.calls('a')[0].prompt).toContain('変更をレビュー this change\nsecond line');
  await resizeThroughAll(terminal, 3);
  terminal.press('ctrl+c');
  await expectRestored(terminal, 130);
  expect(terminal.output).not.toMatch(/\[(3[0-8]|9\d)m/);
  expect(terminal.seats.calls('a')[0].pids.filter(isAlive)).toEqual([]);
});

test.each([
  ['SIGTERM', 'SIGTERM', { a: HANG, b: HANG, c: HANG }, 130],
  ['an internal error', 'SIGUSR2', { a: HANG, b: HANG, c: HANG, d: HANG }, 3],
])('the terminal is restored after %s', async (_, signal, members, exitCode) => {
  const [preload, pidFile] = ['preload.cjs', 'pid'].map((name) => join(tempFolder(), name));
  writeFileSync(
    preload,
    `require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
    process.on('SIGUSR2', () => { throw new Error('a planted fault'); });`,
  );
  const terminal = await launch(members, { node: ['--require', preload] });
  await terminal.see('Still thinking');
  await resizeThroughAll(terminal, Object.keys(members).length + 2);
  process.kill(Number(readFileSync(pidFile, 'utf8')), signal);
  await expectRestored(terminal, exitCode);
  expect(terminal.text().includes('a planted fault')).toBe(signal === 'SIGUSR2');
});

test('Ctrl+Z gives the shell its terminal, fg brings the room back, and the mouse can be left alone', async () => {
  const { args } = scriptedSeats({ a: HANG, chair: {} }, { mouse: false });
  const { root } = createRepo().branch('work').commit({ 'a.ts': CODE });
  const command = [process.execPath, BUILT_COMMAND, 'review the change', ...args];
  const script = 'set -m; "$@"; echo suspended; read line; fg >/dev/null';
  const terminal = await realTerminal(['bash', '-c', script, 'bash', ...command], { cwd: root });
  onTestFinished(() => terminal.press('enter', 'ctrl+c').exited);
  await terminal.see('Still thinking');
  expect(terminal.xterm.modes.mouseTrackingMode).toBe('none');
  await terminal.press('ctrl+z').see('suspended');
  expect(terminal.xterm.buffer.active.type).toBe('normal');
  await framed(terminal.press('enter'), 3);
  await terminal.press('?').see('Keys');
});

test('a wrong preset ends the start screen with a usage error', async () => {
  const terminal = await realTerminal([process.execPath, BUILT_COMMAND, '--preset', 'planing'], {
    cwd: process.env.HOME,
  });
  expect(await terminal.exited).toBe(2);
  await terminal.see('Did you mean "planning"?');
  expect(terminal.xterm.buffer.active.type).toBe('normal');
});
