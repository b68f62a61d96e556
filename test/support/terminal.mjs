// A terminal that a test can type into and read, around the room in this process or any program in a real pty.
import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Unicode11Addon } from '@xterm/addon-unicode11/lib/addon-unicode11.mjs';
import xterm from '@xterm/headless';

const CODES = {
  enter: '\r',
  tab: '\t',
  'shift+tab': '\u001b[Z',
  backspace: '\u007f',
  // The unambiguous code: a bare escape would merge with the key after it.
  esc: '\u001b[27u',
  up: '\u001b[A',
  down: '\u001b[B',
  left: '\u001b[D',
  pageup: '\u001b[5~',
  pagedown: '\u001b[6~',
};
const PATIENCE_MS = 20_000;

/** What a terminal sends for a character, or a name such as `enter`, `ctrl+c` or `click 3 7` (column and row, from 0). */
export function codeOfKey(key) {
  const [, button, x, y] = /^(click|wheelup|wheeldown) (\d+) (\d+)$/.exec(key) ?? [];
  if (button) return `\u001b[<${{ click: 0, wheelup: 64, wheeldown: 65 }[button]};${Number(x) + 1};${Number(y) + 1}M`;
  return CODES[key] ?? (key.startsWith('ctrl+') ? String.fromCharCode(key.charCodeAt(5) - 96) : key);
}

/** `streams` stand in for the process's own. */
export function virtualTerminal(size) {
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {}, ref() {}, unref() {} });
  const stdout = new Writable({
    write(chunk, _, done) {
      terminal.receive(String(chunk).replaceAll('\n', '\r\n'));
      done();
    },
  });
  const resize = (columns, rows) => Object.assign(stdout, { isTTY: true, columns, rows }).emit('resize');
  const terminal = emulate(size, (text) => stdin.write(text), resize);
  resize(terminal.xterm.cols, terminal.xterm.rows);
  return Object.assign(terminal, { streams: { stdin, stdout } });
}

/** Runs `command` in a real pseudo-terminal. `exited` resolves with its exit code. */
export async function realTerminal([program, ...args], { cwd, env = process.env, ...size } = {}) {
  const { spawn } = await import('@lydell/node-pty');
  const terminal = emulate(
    size,
    (text) => child.write(text),
    (columns, rows) => child.resize(columns, rows),
  );
  const { cols, rows } = terminal.xterm;
  const child = spawn(program, args, { name: 'xterm-256color', cols, rows, cwd, env });
  child.onData((text) => terminal.receive(text));
  const exited = new Promise((resolve) =>
    child.onExit(({ exitCode }) => terminal.xterm.write('', () => resolve(exitCode))),
  );
  return Object.assign(terminal, { child, exited });
}

function emulate({ columns = 120, rows = 36 } = {}, send, resized) {
  const screen = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  screen.loadAddon(new Unicode11Addon());
  screen.unicode.activeVersion = '11';
  const terminal = {
    xterm: screen,
    /** Everything that the program has written. */
    output: '',
    clipboard: null,
    title: null,
    bells: 0,
    receive(text) {
      terminal.output += text;
      screen.write(text);
    },
    lines() {
      const { active } = screen.buffer;
      return Array.from({ length: screen.rows }, (_, y) => active.getLine(active.baseY + y).translateToString(true));
    },
    text: () => terminal.lines().join('\n'),
    /** Characters, or names such as `enter` and `ctrl+c`. */
    press(...keys) {
      for (const key of keys) send(codeOfKey(key));
      return terminal;
    },
    paste: (text) => terminal.press(`\u001b[200~${text}\u001b[201~`),
    resize(width, height) {
      screen.resize(width, height);
      resized(width, height);
    },
    async until(isMet, what = isMet) {
      for (const end = Date.now() + PATIENCE_MS; !isMet(); await sleep(10)) {
        if (Date.now() > end) throw new Error(`Waited in vain for ${what}. The screen:\n${terminal.text()}`);
      }
    },
    /** Waits until the screen shows every one of these strings and patterns. */
    see: (...wanted) => terminal.until(() => wanted.every(shows), wanted.join(' and ')),
    lose: (unwanted) => terminal.until(() => !shows(unwanted), `${unwanted} to go`),
  };
  const shows = (wanted) =>
    typeof wanted === 'string' ? terminal.text().includes(wanted) : wanted.test(terminal.text());
  screen.onBell(() => terminal.bells++);
  screen.onTitleChange((title) => Object.assign(terminal, { title }));
  screen.parser.registerOscHandler(52, (data) => {
    terminal.clipboard = Buffer.from(data.split(';')[1], 'base64').toString();
    return true;
  });
  return terminal;
}
