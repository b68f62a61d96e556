import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { openDemo } from '../../src/demo/councils.ts';
import { readRun } from '../../src/engine/store/store.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { listRuns } from '../../src/record/runs.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { openCouncils } from '../../src/workflows/council/councils.ts';
import { council, councilJson } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { enterRoom } from '../support/room.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const REQUEST = 'Review this change';

async function demoRoom({ request = REQUEST, pace = 0 } = {}) {
  const cwd = tempFolder();
  const councils = await openDemo({ keepIn: cwd, pace });
  const room = await enterRoom(councils, { request });
  /** Quits, and reads the run and the audit chain as the commands give them. */
  async function leave(search) {
    room.press('q');
    await room.closed;
    await councils.close();
    const [shown, audit] = await Promise.all([
      councilJson(['show'], { cwd }),
      council(['audit', 'search', search], { cwd }),
    ]);
    return { result: shown.json, audit: audit.stdout };
  }
  return Object.assign(room, { cwd, leave });
}

async function scriptedRoom(scripts, request = REQUEST) {
  const repo = createRepo().branch('work').commit({ 'a.ts': 'export const a = 1;\n' });
  const seats = scriptedSeats(scripts);
  const folders = await findFolders(repo.root);
  const councils = await openCouncils({ folders, configFile: seats.file });
  const room = await enterRoom(councils, { request });
  /** Quits, and reads what `show` and `audit search` read: the results oldest first, and the audited reviews. */
  async function leave() {
    room.press('q');
    await room.closed;
    await councils.close();
    const runs = listRuns(folders).map(({ id }) => readRun(folders, id));
    const reviews = (await readAudit(folders)).filter(({ action }) => action === 'review');
    return { results: runs.map(({ state }) => resultOf(state)).reverse(), reviews };
  }
  return Object.assign(room, { seats, leave });
}

test('a request is routed as it is typed, and the members stream side by side and then answer each other', async () => {
  const room = await demoRoom({ request: null, pace: 4 });
  await room.see('scripted demo', 'login → main · 4 files', /✓ Gemini[^]*✓ Codex[^]*✓ Claude +chairman/);
  await room.press('ctrl+p').see('Presets', /Security +━+ 25%/, '×2');
  await room.press('g', 'G', 'enter').see(/Preset +\S+ +your choice/);
  await room.press('esc', 'Look at this commit').see(/Preset +code-review/);

  await room.press('enter').see(/I followed a login.*│.*I read the four/, '▌', '● opinions');
  expect(room.text()).not.toContain('"summary"');
  await room.see('✓ cross-review', ' FAIL ', 'Both members found');
  expect(room.text()).not.toContain('sendNext is private');
  await room.press('2').see(/disputes F\d+: sendNext is private/, 'src/queue.mjs:17 ✓');
  expect(room.bells).toBe(1);
  await room.press('[', 'g').see('‹Opinion›', 'I read the four changed files');
});

test('a finding opens with its code, each wording, the debate, the ruling and the fix', async () => {
  const room = await demoRoom();
  await room.see(' FAIL ');
  await room
    .press('enter')
    .see(/▌16 \+ +const \{ rows \}/, 'quote checked', /Raised by[^]*Gemini[^]*Codex[^]*Suggested fix/);
  const y = room.lines().findIndex((line) => line.includes('▌16'));
  const keyword = () => room.xterm.buffer.active.getLine(y).getCell(room.lines()[y].indexOf('const'));
  await room.until(() => keyword().isFgPalette());
  await room
    .press('esc', '/', 'refuted', 'enter', 'enter')
    .see(/Cross-review[^]*sendNext is private[^]*Chairman's ruling[^]*one mutex/);
});

test('triage moves the verdict at once, and the record agrees', async () => {
  const room = await demoRoom();
  await room.see(' FAIL ', '1 crit');
  await room.press('d', 'enter').see('Type a reason first');
  await room.press('wrong one', 'enter').see('Dismissed F1', /F1 .*dismissed/);
  await room.lose('1 crit');
  await room.press('u').see('Undid dismissing F1', '1 crit');
  await room.press('a').see(/F1 .*accepted/);
  await room.press('s').see('● medium');
  await room.press('tab', 'behind the VPN', 'enter').see(/F2 LOW/);
  await room.press('j', 'd', 'tracked as SHOP-12', 'enter').see('Dismissed F3');

  await room.press('y').see('Sent 1 accepted finding');
  expect(room.clipboard).toMatch(/## F1 \(critical\)[^]*SQL injection/);
  expect(room.clipboard).not.toContain('## F2');

  await room.press('o').see('computed outcome is FAIL', '● pass');
  await room.press('hotfix for the VPN', 'enter').see(/ PASS +override · computed FAIL/, 'hotfix for the VPN');

  const { result, audit } = await room.leave('VPN');
  expect(result).toMatchObject({ outcome: 'pass', computed_outcome: 'fail' });
  expect(['F1', 'F2', 'F3'].map((id) => result.findings.find((finding) => finding.id === id))).toMatchObject([
    { status: 'standing', triage: { accepted: true } },
    { severity: 'low' },
    { status: 'waived' },
  ]);
  for (const text of ['behind the VPN', 'hotfix for the VPN']) expect(audit).toContain(text);
  const waivers = readFileSync(join(room.cwd, '.council/waivers.yaml'), 'utf8');
  expect(waivers).toContain('SHOP-12');
  expect(waivers).not.toContain('wrong one');
});

test('a past run is reopened, triaged and asked about, and its request recalled', async () => {
  const room = await demoRoom({ request: 'Review the login branch' });
  await room.see(' FAIL ');
  await room.press('n').see('Recent runs', /FAIL +code-review +Review the login branch/);
  await room.press('up').see('› Review the login branch');
  await room.press('tab', 'enter').see('Findings', ' FAIL ');
  await room.press('a').see('Accepted F1');
  await room.press('k', 'r').see('● about F1');
  await room
    .press('Is it reachable?', 'enter')
    .see('‹Round 2›', 'You asked about F1: Is it reachable?', 'has no answer', ' FAIL ');
  await room.lose('●');

  const { result, audit } = await room.leave('accept');
  expect(result.rounds).toMatchObject([{ by: 'user', finding: 'F1' }]);
  expect(result.findings[0].triage.accepted).toBe(true);
  expect(audit).toContain('F1');
});

test('the report is written, but never over another file', async () => {
  const room = await demoRoom();
  const [taken, free] = ['taken.md', 'taken.md.json'].map((name) => join(room.cwd, name));
  writeFileSync(taken, 'mine');
  await room.see(' FAIL ');
  await room.press('w', 'ctrl+u', taken, 'enter').see(/exists[^]*already/);
  expect(existsSync(free)).toBe(false);
  await room.press('.json', 'enter').see('Wrote');
  expect(JSON.parse(readFileSync(free, 'utf8')).outcome).toBe('fail');
  expect(readFileSync(taken, 'utf8')).toBe('mine');
});

test('a seat is stopped, the council goes on without it, and it is asked again', async () => {
  const slow = { opinion: [{ $hang: true, $print: '{"summary":"Let me think' }, opinion()] };
  const room = await scriptedRoom({ quick: { opinion: opinion() }, slow, chair: {} });
  await room.see('Let me think', 'I read the change');
  await room.press('q').see('still at work');
  await room.press('esc', '2', 'R').see('slow is still working');
  await room.press('x').see('✗ stopped', ' INCONCLUSIVE ');
  await room.press('R').see(' PASS ');

  const { results, reviews } = await room.leave();
  expect(results).toMatchObject([{ status: 'finished', outcome: 'pass', quorum: { met: true } }]);
  expect(results[0].seats.filter(({ failure }) => failure)).toEqual([]);
  expect(reviews).toMatchObject(['inconclusive', 'pass'].map((outcome) => ({ run: results[0].run, outcome })));
});

test('the preset is switched in mid-run, and switching back asks nobody', async () => {
  const planning = opinion([], {}, ['feasibility', 'architecture', 'security', 'user_value', 'cost']);
  const advice = {
    summary: 'Go on.',
    recommendations: [{ action: 'Ship it', tradeoff: 'Haste', question: 'Why now?' }],
  };
  const room = await scriptedRoom({
    a: { opinion: [{ $hang: true, $print: '{"summary":"Let me think' }, planning, opinion()] },
    chair: { synthesis: advice },
  });
  const choose = async (preset) => {
    await room.press('p').see('Presets');
    const names = room.lines().flatMap((line) => /│ [▸ ] ([a-z-]+)[ ●]+│/.exec(line)?.[1] ?? []);
    room.press('g', 'j'.repeat(names.indexOf(preset)), 'enter');
  };
  await room.see('Let me think');
  await choose('planning');
  await room.see('Switch to planning?');
  await room.press('enter').see(/council +planning/, ' Strongly Recommend ', 'Feasibility', 'Tradeoff: Haste');
  await choose('code-review');
  await room.see(/council +code-review/, ' PASS ');
  const asked = room.seats.calls('a').length;
  await choose('planning');
  await room.see(' Strongly Recommend ');
  expect(room.seats.calls('a')).toHaveLength(asked);

  const { results, reviews } = await room.leave();
  expect(results).toMatchObject([
    { preset: 'code-review', status: 'finished', outcome: 'pass' },
    { preset: 'planning', status: 'finished', verdict: 'Strongly Recommend' },
  ]);
  expect(reviews).toMatchObject(results.toReversed().map(({ run, preset, outcome }) => ({ run, preset, outcome })));
});

test('other words route elsewhere, and several pasted lines stay one request', async () => {
  const room = await scriptedRoom({ a: {}, chair: {} }, null);
  await room.press('How does the market look?').see(/Preset +market-regime .*market/);
  await room.paste('\r日本の株は？\rthird line').see(/market look\?.*\n.*日本の株は？.*\n.*third line/);
  expect(room.seats.calls('a')).toEqual([]);
});

test("the demo's chairman sums up again after a seat is stopped and retried", async () => {
  const councils = await openDemo({ pace: 0 });
  onTestFinished(() => councils.close());
  const session = await councils.convene(REQUEST, null);
  const { run } = session;
  const unsubscribe = run.subscribe((event) => {
    if (event.type !== 'progress' || event.turn.participant !== 'codex') return;
    unsubscribe();
    void session.send({ type: 'stop', participant: 'codex' });
  });
  await session.settled();
  expect(resultOf(run.state).quorum.met).toBe(false);
  await session.send({ type: 'retry', participant: 'codex' });
  await session.settled();
  expect(run.state.turns.filter(({ stage }) => stage === 'synthesis').map(({ status }) => status)).toEqual([
    'answered',
    'answered',
  ]);
});
