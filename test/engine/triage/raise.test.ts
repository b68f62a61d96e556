import { expect, test } from 'vitest';
import { readRun } from '../../../src/engine/store/store.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { renderFixBrief } from '../../../src/report/brief.ts';
import { renderReport } from '../../../src/report/render.ts';
import { badLimit, changedRepo, GUARD, holdCouncil, QUERY, testCouncils } from '../../support/council.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';

const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const raise = (line, text, more) => ({
  type: 'raise',
  path: 'src/db.js',
  side: 'new',
  line,
  endLine: line,
  severity: 'high',
  text,
  ...more,
});
const council = (answer, responses = []) => ({
  gemini: { opinion: answer },
  codex: { opinion: answer },
  claude: { synthesis: { summary: 'Ruled.', responses } },
});
const against = (finding, quote, more) => ({
  finding,
  stance: 'dispute',
  reason: 'It is checked.',
  path: 'src/db.js',
  quote,
  severity: 'low',
  ...more,
});

test('a finding raised while the seats work has a number of its own, outlasts their rulings and is reported', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const rulings = [against('F2', GUARD), against('F2', GUARD, { same_as: 'F4' })];
  const { councils } = await testCouncils(council(() => answered, rulings));
  const session = await councils.convene('Review this change', null);
  const { folders } = councils.context;
  await Promise.all([session.send(raise(3, 'A slip')), session.send({ type: 'undo' })]);
  await session.send(raise(4, `${badLimit().title}\n${badLimit().detail} Try ${TOKEN}`));
  const racing = session.send(raise(3, 'Name the columns', { severity: 'low' }));
  answer(opinion([badLimit()]));
  await Promise.all([racing, session.settled()]);
  await session.send({ type: 'accept', finding: 'F4', note: `Use Math.trunc, not ${TOKEN}` });

  const run = readRun(folders, null);
  expect(run.state.findings).toMatchObject([
    { id: 'F2', status: 'standing', severity: 'high', responses: [{}, {}], evidence: { state: 'holds', line: 4 } },
    { id: 'F3', title: 'Name the columns' },
    { id: 'F4', status: 'standing', sources: [{}, {}] },
  ]);
  expect(run.state.decision.outcome).toBe('fail');
  expect(renderFixBrief(run.state)).toMatch(/F2 \(high, raised by the user\)[^]*```\nThe user's note.*Math.trunc/);
  expect(renderReport('markdown', run, {})).toContain('raised by Test');
  const audit = await readAudit(folders);
  const acts = audit.filter(({ finding }) => finding).map(({ action, finding }) => `${action} ${String(finding)}`);
  expect(acts).toEqual(['raise F1', 'undo F1', 'raise F2', 'raise F3', 'accept F4']);
  expect(JSON.stringify([audit, run.events])).not.toContain(TOKEN);
  await expect(session.send(raise(40, 'Beyond the end'))).rejects.toThrow('has no line 40');
  await expect(session.send(raise(3, ' \n '))).rejects.toThrow('no title');
  await expect(session.send(raise(3, 'Elsewhere', { path: 'b.js' }))).rejects.toThrow('not a file under review');
});

test('the next review carries it, even on a brace, until its lines go or a ruling quotes the added fix', async () => {
  const repo = changedRepo();
  const first = await holdCouncil(council(opinion()), { repo });
  for (const line of [3, 4, 5]) await first.session.send(raise(line, `Wrong at ${line}`));
  await first.session.send(raise(2, 'On an unchanged line'));
  await first.councils.close();

  const check = 'if (limit < 0) throw new RangeError("limit");';
  const body = [GUARD, check, 'const rows = findAll(id);', 'return rows.slice(0, limit);'];
  repo.commit({
    'src/db.js': `export function users(db, id, limit) {\n${body.map((line) => `  ${line}\n`).join('')}}\n`,
  });
  const rulings = [against('F2', check), against('F3', GUARD)];
  const { state } = await holdCouncil(council(opinion(), rulings), { repo });
  expect(state.findings.map(({ status }) => status)).toEqual(['fixed', 'fixed', 'standing', 'standing']);
  expect(state.findings[0].evidence.quote).toContain(QUERY);
  expect(state.decision.outcome).toBe('fail');
});

test('old numbers name removed lines, or else the lines that stayed', async () => {
  const file = (...lines) => ({ 'src/db.js': lines.map((name) => `call(${name});\n`).join('') });
  const repo = createRepo(file('one', 'two', 'three'))
    .branch('work')
    .commit(file('a', 'b', 'one', 'three'));
  const { session } = await holdCouncil(council(opinion()), { repo });
  for (const line of [2, 3]) await session.send(raise(line, 'Why?', { side: 'old' }));
  expect(session.run.state.findings.map(({ evidence }) => evidence)).toMatchObject([
    { side: 'old', line: 2, quote: 'call(two);' },
    { side: 'new', line: 4, quote: 'call(three);' },
  ]);
});
