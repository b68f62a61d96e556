// `rail check` from start to exit: at L0 against bare Node, and beside a long audit chain against an empty one.

import { DAY_MS } from '../../src/common/time.ts';
import { findFolders } from '../../src/config/folders.ts';
import { waiverFor } from '../../src/findings/waivers/waivers.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { fillChain } from '../support/audit-chain.ts';
import { council } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { scriptedSeats } from '../support/seats.ts';
import { bareNode, instantSeats, ratioRow, timeInTurn } from '../support/timing.ts';

const ROUNDS = 11;
const FILES = 500;
const RECORDS = 100_000;
const PASS = { summary: 'Sound.', verdict: 'PASS' };

export async function measure() {
  return [...(await startUp()), ...(await longChain())];
}

async function startUp() {
  const files = Array.from({ length: FILES }, (_, index) => [`src/m${index}.js`, `export const n = ${index};\n`]);
  const repo = createRepo(Object.fromEntries(files)).write({ 'src/m1.js': 'export const n = -1;\n' });
  repo.git('add', '-A');
  const seats = scriptedSeats({ first: {}, second: {} }, { rail: { primary: 'first', peer: 'second' } });
  const { node, ...times } = await timeInTurn(
    {
      node: bareNode,
      '`rail check --staged`': () => check(repo, ['--staged', ...seats.args]),
      '`rail check`': () => check(repo, seats.args),
    },
    ROUNDS,
  );
  const started = seats.calls('first').length + seats.calls('second').length;
  return [
    ...Object.entries(times).map(([what, ms]) =>
      ratioRow(`${what} on an L0 change in ${FILES} files`, ms, ['bare Node', node], 13),
    ),
    { what: 'Seats started at L0', value: `${started}`, baseline: '2 configured', target: '0', met: started === 0 },
  ];
}

async function longChain() {
  const [empty, long] = [0, 1].map(() => createRepo().write({ 'a.js': 'export const rows = query(id);\n' }));
  const args = ['--uncommitted', '--p0', ...instantSeats({ default: PASS }, { rail: { primary: 'a', peer: 'b' } })];
  await check(long, args);
  await fillWithChecks(await findFolders(long.root));

  const once = await timeInTurn({ empty: () => check(empty, args), long: () => check(long, args) }, 1);
  const times = await timeInTurn({ empty: () => check(empty, args), long: () => check(long, args) }, ROUNDS);
  const what = '`rail check`, both seats, beside 100,000 audit records';
  return [
    ratioRow(what, times.long, ['a chain that began empty', times.empty], 1.25),
    ratioRow('The first such check, which makes the extract', once.long, ['an empty chain', once.empty]),
  ];
}

/** A year of checks, from the two records of a real one. In each hundred the peer is out once, and blocks once. */
async function fillWithChecks(folders) {
  const [rail, review] = (await readAudit(folders)).map(({ mac: _mac, ...entry }) => entry);
  const entryOf = (index) => {
    const [number, run] = [index >> 1, `run${index >> 1}`];
    if (index % 2 === 1) return { ...review, run };
    const mark = waiverFor(
      injectionIn(`src/old${number}.js`),
      { id: run },
      { reason: 'sql-injection', by: 'b', at: 0 },
    );
    const sightings =
      number % 100 === 0 ? [{ finding: 'F1', severity: 'high', rubric: 'sql-injection', blocks: true, mark }] : [];
    return { ...rail, run, sightings, peer_out: number % 100 === 50 };
  };
  await fillChain(folders, RECORDS, entryOf, (index) => Date.now() - 365 * DAY_MS * (1 - index / RECORDS));
}

function injectionIn(path) {
  const excerpt = [{ number: 1, mark: '+', text: 'const rows = db.query(sql + id);', cited: true }];
  const words = { title: 'SQL injection through id', detail: 'The id is concatenated into the query.' };
  return { ...words, dimension: 'security', severity: 'high', floor: null, evidence: { path, excerpt } };
}

async function check({ root }, args) {
  const { exitCode, stdout, stderr } = await council(['rail', 'check', ...args], { cwd: root });
  if (exitCode !== 0 || stdout.includes('audit verify')) throw new Error(stdout + stderr);
}
