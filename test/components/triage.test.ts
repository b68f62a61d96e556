import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAudit } from '../../src/record/audit/audit.ts';
import { chainPaths } from '../../src/record/audit/chain.ts';
import { council, councilJson } from '../support/cli.ts';
import { testCouncils } from '../support/council.ts';
import { createRepo } from '../support/repo.ts';
import { enterRoom } from '../support/room.ts';
import { opinion } from '../support/seats.ts';

const REQUEST = 'Review this change';
const FAULTS =
  'overflow race leak deadlock injection timeout rounding encoding redirect traversal cache retry clock locale paging quota shadowing recursion padding logging sorting hashing'.split(
    ' ',
  );
const pathOf = (n) => (n % 2 === 0 ? 'web/even.js' : 'api/odd.js');
const lineOf = (n) => `export const ${FAULTS[n]} = step(${n});`;

/** F1 is high, the last is low and the others are medium. The chairman refutes F2, and takes F5 for F3's duplicate. */
async function roomWith(amount) {
  const numbers = [...Array(amount).keys()];
  const file = (path) => numbers.flatMap((n) => (pathOf(n) === path ? `${lineOf(n)}\n` : [])).join('');
  const repo = createRepo()
    .branch('work')
    .commit({ 'web/even.js': file('web/even.js'), 'api/odd.js': file('api/odd.js') });
  const claims = numbers.map((n) => ({
    path: pathOf(n),
    quote: lineOf(n),
    title: `The ${FAULTS[n]}`,
    detail: `About ${FAULTS[n]}.`,
    dimension: 'correctness',
    severity: n === 0 ? 'high' : n === amount - 1 ? 'low' : 'medium',
  }));
  const responses = [
    { finding: 'F2', stance: 'dispute', reason: 'Guarded above.', path: pathOf(0), quote: lineOf(0) },
    { finding: 'F5', stance: 'agree', reason: 'One cause.', same_as: 'F3' },
  ];
  const member = { opinion: opinion(claims) };
  const claude = { synthesis: [{ summary: 'Ruled.', responses }, { summary: 'Only from the admin page.' }] };
  const { councils } = await testCouncils({ gemini: member, codex: member, claude }, { repo });
  const room = await enterRoom(councils, { request: REQUEST, rows: 50 });
  await room.see(' FAIL ');
  const ids = () => room.lines().flatMap((line) => /^│ [▸ ] (?:└ )?(F\d+) /.exec(line)?.[1] ?? []);
  return Object.assign(room, { repo, councils, ids, folders: councils.context.folders });
}

test('twenty findings are decided in 25 keys at once, one is taken back, a refuted one accepted, and the record agrees', async () => {
  const room = await roomWith(22);
  await room.see('0 of 20 decided');
  const keys = `ad1${'a'.repeat(6)}    d2${'a'.repeat(6)}d3a`;
  expect(keys.length).toBeLessThanOrEqual(25);
  await room.press(keys).see('All are decided', / FAIL /);
  await room.press('g', 'U').see('Took back accepting F1');
  await room.press('d', 'Only ever ten rows', 'enter').see('Dismissed F1', ' PASS ');
  await room.press('jj', 'U').see('Took back dismissing F3', /F3 .*\n.*└ F5 .*duplicate/);
  await room.press('d').see('5 Only ever ten rows');
  await room.press('esc', 'N', 'Close it in finally', 'enter').see('Accepted F3');
  await room.press('k', 'a').see('F2 will count', '21 of 21 decided');
  await room.press('y').see('accepted findings');
  expect(room.clipboard).toMatch(/## F3 [^#]*note.*Close it in finally/);
  room.press('q');
  await room.closed;
  await room.councils.close();

  const cwd = room.repo.root;
  const [{ json }, markdown, verified] = await Promise.all([
    councilJson(['show'], { cwd }),
    council(['show', '--format', 'markdown'], { cwd }),
    council(['audit', 'verify'], { cwd }),
  ]);
  const dismissed = json.findings.filter(({ status }) => status === 'waived');
  expect(Object.fromEntries(dismissed.map(({ id, triage }) => [id, triage.waiver.reason]))).toEqual({
    F1: 'Only ever ten rows',
    ...Object.fromEntries(['F11', 'F12', 'F13', 'F14'].map((id) => [id, 'Intended behaviour'])),
    F21: 'Not worth changing',
  });
  expect(json.findings.filter(({ counts, triage }) => counts && triage.accepted)).toHaveLength(15);
  expect(json.findings.find(({ id }) => id === 'F2')).toMatchObject({ counts: true, triage: { overrules: 'refuted' } });
  expect(verified.exitCode).toBe(0);
  const audited = new Map((await readAudit(room.folders)).map(({ finding, after }) => [finding, after]));
  for (const { id, status, severity, triage, counts } of json.findings) {
    expect(audited.get(id), id).toEqual({ status, severity, accepted: triage.accepted });
    expect(markdown.stdout).toContain(counts ? `#### ${id} ` : `**${id} ${status}**`);
  }
  expect(markdown.stdout).toContain('accepted it when it was refuted');
  expect(readFileSync(join(cwd, '.council/waivers.yaml'), 'utf8').match(/reason:/g)).toHaveLength(6);
});

test('the list hides, groups and filters, and several decisions are undone as one', async () => {
  const room = await roomWith(7);
  const listing = (...ids) => room.until(() => room.ids().join() === ids.join(), ids.join());
  await listing('F1', 'F2', 'F3', 'F5', 'F4', 'F6', 'F7');
  await room.press('b').see(/api\/odd\.js.*\n.*F2 [^]*web\/even\.js.*\n.*▸ F1 /);
  await room.press('k').see('▸ F6');
  await room.press('gk').see('▸ F2');
  await room.press('b', 'g', ' j   d1').see('Dismissed F1, F3, F4 and F5', '▸ F6');
  room.press('.');
  await listing('F6', 'F7');
  await room.press('u').see('Undid dismissing F1, F3 and F4', '0 of 5 decided');
  room.press('./low');
  await listing('F7');
  room.press(' high web/');
  await listing('F1', 'F7');

  await room.press('esc', 'g', 'c').see('The overflow');
  await room.press('c', 'C', 'a').see('Accepted F1', /> +╭ F3 /);
  await room.press('enter').see(/The same defect.*\n.*F5 MED The injection/);
  await room.press('r', 'Is it reachable?', 'enter').see(/Is it reachable\?.*\n.*Claude.*\n.*Only from the admin page/);

  // The second decision was typed for a screen on which the first had worked.
  rmSync(chainPaths(room.folders).head);
  await room.press('a', 'enter', 'a').see('That did not work');
  await room.press('esc').see('1 of 5 decided');
});

test('a reopened run says that it is out of date, and a decision of an earlier review is taken back', async () => {
  const room = await roomWith(6);
  await room.press('d1').see(' PASS ');
  room.repo.commit({ 'more.js': 'export const more = 1;\n' });
  await room.press('n').see('Recent runs');
  await room.press('enter').see('│ ▸ F1 ', ' PASS ');
  await room.press('U').see('Took back dismissing F1', ' FAIL ');
  const waivers = () => readFileSync(join(room.repo.root, '.council/waivers.yaml'), 'utf8');
  expect(waivers()).not.toContain('False positive');
  await room.press('u').see(' PASS ');
  expect(waivers()).toContain('False positive');
  await room.press('n').see(/Recent runs[^]*PASS[^]*PASS/);
  await room.press('tab', 'j', 'enter').see('A newer review exists', 'more.js has changed');
});
