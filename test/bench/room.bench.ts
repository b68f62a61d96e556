// The built command in a real pseudo-terminal. CPU time and memory come from /proc, so this one runs on Linux.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createRepo } from '../support/repo.ts';
import { cpuRate, keyToPaint, output, peakMemory, percentile, quit, row, start } from '../support/room-figures.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { realTerminal } from '../support/terminal.mjs';

const STREAM_BYTES = 200_000;
const STREAM_MS = 50_000;

export async function measure() {
  return [...(await firstFrame()), ...(await streaming()), ...(await growth()), ...(await scrolling())];
}

async function firstFrame() {
  const seats = scriptedSeats({ a: {}, b: {}, chair: {} });
  const cwd = change(1).root;
  const [room, ready, asked, bare] = [[], [], [], []];
  let idle = 0;
  for (let n = 0; n < 7; n++) {
    let began = performance.now();
    const node = await realTerminal([process.execPath, '-p', '"ready"']);
    bare.push((await output(node, /ready/)) - began);
    began = performance.now();
    const terminal = await start(seats.args, cwd);
    room.push((await output(terminal, /council look at/)) - began);
    ready.push((await output(terminal, /Preset/)) - began);
    if (n === 0) {
      await terminal.see('1 file');
      await sleep(2000);
      idle = await cpuRate(terminal, () => sleep(4000));
    }
    await quit(terminal);
    began = performance.now();
    const convening = await start(['review the change', ...seats.args], cwd);
    asked.push((await output(convening, /council look at/)) - began);
    await quit(convening);
  }
  return [
    row(
      'room: first frame, median',
      percentile(room, 50),
      'ms',
      250,
      `${percentile(bare, 50).toFixed(0)} ms for Node alone`,
    ),
    row('room: first frame with a request, median', percentile(asked, 50), 'ms', 250, 'the same'),
    {
      what: 'room: the start screen takes keys, median',
      value: `${percentile(ready, 50).toFixed(0)} ms`,
      baseline: 'the same',
    },
    row('room: CPU when idle', idle, 'ms/s', 10, '1,000 ms/s is a core'),
  ];
}

async function streaming() {
  const args = streamingSeats(0, STREAM_BYTES);
  const cwd = change(1).root;
  const plain = await start(['review the change', '--mode', 'plain', ...args], cwd);
  await sleep(2000);
  const plainCpu = await cpuRate(plain, () => sleep(4000));
  await quit(plain);

  const terminal = await start(['review the change', ...args], cwd);
  await terminal.see('handler');
  const from = terminal.output.length;
  const delays = new Map();
  terminal.child.onData((text) => {
    for (const [, sent] of text.matchAll(/@(\d{13})@/g)) if (!delays.has(sent)) delays.set(sent, Date.now() - sent);
  });
  const keys = [];
  const end = performance.now() + STREAM_MS;
  const cpu = await cpuRate(terminal, async () => {
    while (performance.now() < end) {
      const pane = ((keys.length + 1) % 3) + 1;
      keys.push(await keyToPaint(terminal, `${pane}`, new RegExp(`\\[7m(\u001b\\[\\d+m)* ${pane} `)));
      await sleep(200 + (keys.length % 7) * 13);
    }
  });
  const memory = peakMemory(terminal);
  const clears = terminal.output.slice(from).split('\u001b[2J').length - 1;
  await quit(terminal);
  return [
    row(
      'room: key to paint, p95, three panes streaming',
      percentile(keys, 95),
      'ms',
      30,
      `median ${percentile(keys, 50).toFixed(0)} ms`,
    ),
    row('room: CPU, three panes streaming', cpu, 'ms/s', 300, `${plainCpu.toFixed(0)} ms/s in plain mode`),
    row(
      'room: seat to screen, p95',
      percentile([...delays.values()], 95),
      'ms',
      150,
      `median ${percentile([...delays.values()], 50)} ms`,
    ),
    row('room: peak memory', memory, 'MB', 250, 'none'),
    row('room: full-screen clears', clears, 'clears', 0, 'none'),
  ];
}

// Each pair below runs at the same time, so that a busy machine slows both alike.
async function growth() {
  const rooms = await Promise.all(
    [4000, STREAM_BYTES].map((bytes) =>
      start(['review the change', ...streamingSeats(bytes, 2 * STREAM_BYTES)], change(1).root),
    ),
  );
  for (const room of rooms) await room.see('handler');
  await sleep(6000);
  const [short, long] = await Promise.all(rooms.map((room) => cpuRate(room, () => sleep(8000))));
  await Promise.all(rooms.map(quit));
  return [
    row(
      'room: CPU past 200 KB a pane, against the first 60 KB',
      (100 * long) / short,
      '%',
      125,
      `${short.toFixed(0)} ms/s`,
    ),
  ];
}

async function scrolling() {
  const rooms = await Promise.all([10, 1000].map(roomWithFindings));
  await sleep(1000);
  const times = [[], []];
  for (let n = 0; n < 200; n++) {
    times[0].push(await keyToPaint(rooms[0], n % 2 === 0 ? 'j' : 'k', /\d of \d/));
    times[1].push(await keyToPaint(rooms[1], 'j', /\d of \d/));
    await sleep(20);
  }
  await Promise.all(rooms.map(quit));
  const [few, many] = times.map((values) => percentile(values, 50));
  return [
    row('room: scrolling 1,000 findings, against 10', (100 * many) / few, '%', 150, `${few.toFixed(1)} ms a key`),
  ];
}

async function roomWithFindings(amount) {
  const findings = Array.from({ length: amount }, (_, n) => ({
    path: `src/part${Math.floor(n / 10)}.ts`,
    line: (n % 10) + 1,
    quote: lineOf(n),
    title: `Query ${n} is not bounded`,
    detail: 'It reads every row.',
    dimension: 'performance',
    severity: 'low',
  }));
  const { args } = scriptedSeats({ a: { opinion: opinion(findings) }, chair: {} });
  const room = await start(['review the change', ...args], change(amount / 10).root);
  await room.see(`1 of ${amount} `, /PASS|FAIL/);
  return room;
}

function streamingSeats(atOnce, total) {
  const program = fileURLToPath(new URL('../support/streaming-seat.mjs', import.meta.url));
  const seat = { type: 'command', command: [process.execPath, program, `${atOnce}`, `${total}`] };
  return scriptedSeats({ a: {}, b: {}, c: {} }, { seats: { a: seat, b: seat, c: seat } }).args;
}

const lineOf = (n) => `export const rows${n} = await table${n}.readAll();`;

function change(files) {
  const fileOf = (_, at) => [
    `src/part${at}.ts`,
    Array.from({ length: 10 }, (__, n) => `${lineOf(at * 10 + n)}\n`).join(''),
  ];
  return createRepo()
    .branch('work')
    .commit(Object.fromEntries(Array.from({ length: files }, fileOf)));
}
