// Reading a 2 MB change in the built command: as 2,000 files, and as one.
import { setTimeout as sleep } from 'node:timers/promises';
import { createRepo } from '../support/repo.ts';
import { cpuRate, keyToPaint, peakMemory, percentile, quit, row, start } from '../support/room-figures.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const BLOCKS = 4000;
const KEYS = 200;
const KEY_MS = 100;
// Mostly lines, with the jumps that draw a screen of code that was never highlighted.
const READING = [...Array(8).fill('j'), 'pagedown', '}'];

export async function measure() {
  return [...(await reading('2,000 files', 2000)), ...(await reading('one file', 1))];
}

async function reading(name, files) {
  const { args } = scriptedSeats({ a: { opinion: opinion() }, chair: {} }, { max_bytes: '3MB' });
  const room = await start(['review the change', ...args], change(files).root);
  while (!/PASS|FAIL|INCONCLUSIVE/.test(room.text())) await sleep(200);
  await sleep(2000);

  const from = room.output.length;
  let opening = 0;
  const openingCpu = await cpuRate(room, async () => {
    opening = await keyToPaint(room, 'c', /rows0/);
  });
  await sleep(1000);
  const times = [];
  const cpu = await cpuRate(room, async () => {
    for (let n = 0; n < KEYS; n++) {
      // The frame is whole once the terminal is told to show it.
      times.push(await keyToPaint(room, READING[n % READING.length], /\[\?2026l/));
      await sleep(Math.max(0, KEY_MS - times.at(-1)));
    }
  });
  await sleep(2000);
  const idle = await cpuRate(room, () => sleep(4000));
  const memory = peakMemory(room);
  const clears = room.output.slice(from).split('\u001b[2J').length - 1;
  await quit(room);
  const of = (what) => `change view, 2 MB in ${name}: ${what}`;
  return [
    row(of('opening'), opening, 'ms', 200, `${((openingCpu * opening) / 1000).toFixed(0)} ms of CPU`),
    row(of('key to paint, p95'), percentile(times, 95), 'ms', 30, `median ${percentile(times, 50).toFixed(0)} ms`),
    row(of('CPU at ten keys a second'), cpu, 'ms/s', 300, '1,000 ms/s is a core'),
    row(of('CPU when idle'), idle, 'ms/s', 10, 'none'),
    row(of('peak memory'), memory, 'MB', 250, 'none'),
    row(of('full-screen clears'), clears, 'clears', 0, 'none'),
  ];
}

/** Each block gives 500 bytes of diff, with changed words and a line that wraps. */
function change(files) {
  const block = (n, limit, more) => [
    `export async function rows${n}(table: Table) {`,
    `  const rows = await table.read({ limit: ${limit} });`,
    ...more,
    '  if (rows.length === 0) return null;',
    `  return rows.map((row) => row.${limit > 10 ? 'label' : 'name'});`,
    '}',
    '',
  ];
  const added = (n) => [
    `  log.debug('Read the rows of table ${n}', { count: rows.length, first: rows.at(0)?.name, last: rows.at(-1)?.name });`,
    '  // An empty table is no error.',
    '  metrics.count(rows.length);',
  ];
  const each = BLOCKS / files;
  const tree = (blockAt) =>
    Object.fromEntries(
      Array.from({ length: files }, (_, file) => [
        `src/area${Math.floor(file / 50)}/part${file}.ts`,
        Array.from({ length: each }, (__, n) => `${blockAt(file * each + n).join('\n')}\n`).join(''),
      ]),
    );
  return createRepo(tree((n) => block(n, 10, [])))
    .branch('work')
    .commit(tree((n) => block(n, 500, added(n))));
}
