import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pointersFolder } from '../../../src/record/pointers.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { context } from '../../../src/report/words/run.ts';
import { badLimit, changedRepo, GUARD, holdCouncil, injection, QUERY } from '../../support/council.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';

const saying = (answer) => ({ gemini: { opinion: answer }, codex: { opinion: answer }, claude: {} });
const critical = saying(opinion([injection()], { security: 20 }));
const silent = saying(opinion());
const bytesOf = ({ calls }) => calls.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0);

async function review(scripts, options) {
  const held = await holdCouncil(scripts, options);
  await held.councils.close();
  return held;
}

describe('the same review again', () => {
  test('is reused, unless it is --fresh or asks something else', async () => {
    const { repo, state } = await review(critical);
    const again = await review(silent, { repo });
    expect(again.seatRegistry.calls).toEqual([]);
    expect(again.state).toMatchObject({ lineage: { kind: 'reused', run: state.id }, decision: state.decision });
    expect((await review(silent, { repo, fresh: true })).state.lineage).toBeNull();
    expect((await review(silent, { repo, request: 'Check this change for races' })).state.lineage).toBeNull();
  });

  test('has one history however it is asked for, also with a run that no key names', async () => {
    const first = await holdCouncil(critical, { request: 'Review this change' });
    const { repo } = first;
    await first.session.send({ type: 'severity', finding: 'F1', severity: 'low', reason: 'Internal only.' });
    await first.councils.close();
    const triage = first.session.run.state.findings[0].triage;
    const again = async (request, options) => (await review(silent, { repo, request, ...options })).state;

    rmSync(pointersFolder(first.councils.context.folders), { recursive: true });
    expect(await again('')).toMatchObject({ lineage: { run: first.state.id }, findings: [{ triage }] });
    for (const request of ['review this change', 'Please review my changes!', 'Review this change'])
      expect(await again(request)).toMatchObject({ lineage: { kind: 'reused' }, findings: [{ triage }] });
    const flagged = await again('', { selection: { kind: 'commit', ref: 'HEAD' } });
    expect((await again('the last commit')).lineage).toMatchObject({ kind: 'reused', run: flagged.id });
    const focused = await again('Check this change for races.');
    expect((await again('check this change for races')).lineage).toMatchObject({ kind: 'reused', run: focused.id });
  });

  test('is not reused when it lacked its quorum', async () => {
    const { repo } = await review({ ...silent, codex: { opinion: { $fail: 'quota' } } });
    expect((await review(silent, { repo })).state).toMatchObject({ lineage: null, decision: { outcome: 'pass' } });
  });

  test('applies waivers and commands afresh', async () => {
    const flags = { done_when: ['false'] };
    const first = await holdCouncil(critical, { flags });
    await first.session.send({
      type: 'dismiss',
      finding: first.state.findings.find(({ floor }) => !floor).id,
      reason: 'The id is an integer.',
    });
    await first.councils.close();
    const { repo } = first;
    expect(first.state.findings.filter(({ floor }) => floor)).toHaveLength(1);

    repo.write({ '.council/waivers.yaml': null });
    const again = await review(silent, { repo, flags: { done_when: ['true'] } });
    expect(again.seatRegistry.calls).toEqual([]);
    expect(again.state.findings).toMatchObject([{ title: injection().title, status: 'standing' }]);
  });

  test('keeps an override for that subject only', async () => {
    const first = await holdCouncil(critical);
    await first.session.send({ type: 'override', outcome: 'pass', reason: 'Hotfix.' });
    await first.councils.close();
    expect((await review(critical, { repo: first.repo })).state.override).toMatchObject({ reason: 'Hotfix.' });
    expect((await review(critical, { repo: first.repo.write({ 'b.js': 'b();\n' }) })).state.override).toBeNull();
  });
});

describe('a review after an edit', () => {
  test('sends under 15% of a 50-file change, and silence fixes nothing', async () => {
    const module = (n) =>
      Array.from({ length: 40 }, (_, line) => `export const value${n}_${line} = compute(${line}, options);\n`).join('');
    const repo = changedRepo().commit(
      Object.fromEntries(Array.from({ length: 49 }, (_, n) => [`lib/m${n}.js`, module(n)])),
    );
    const first = await review(critical, { repo });
    const second = await review(silent, { repo: repo.write({ 'lib/m7.js': `${module(7)}touch();\n` }) });
    expect(bytesOf(second.seatRegistry) / bytesOf(first.seatRegistry)).toBeLessThan(0.15);
    expect(second.seatRegistry.calls[0].prompt).toMatch(/touch\(\);[^]*F1 \[critical/);
    expect(second.state.findings).toMatchObject([{ id: 'F1', status: 'standing', history: 'open' }]);
    expect(second.state.decision.outcome).toBe('fail');
    expect(second.state.decision.card.dimensions[0].score).toBe(20);

    const third = await review(silent, { repo: repo.write({ 'src/db.js': `// touched\n${repo.read('src/db.js')}` }) });
    expect(third.state.findings).toMatchObject([{ status: 'standing', evidence: { line: 4 } }]);
  });

  test('keeps a finding when the only changed file is renamed', async () => {
    const { repo } = await review(critical);
    repo.git('mv', 'src/db.js', 'src/users.js');
    const { state } = await review(silent, { repo });
    expect(state.findings).toMatchObject([{ status: 'standing', evidence: { path: 'src/users.js' } }]);
  });

  test('marks findings fixed and new', async () => {
    const { repo } = await review(critical);
    repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, 'const rows = db.users.byId(id);') });
    const { state } = await review(saying(opinion([badLimit()])), { repo });
    expect(state.findings.map(({ id, history }) => [id, history])).toEqual([
      ['F1', 'fixed'],
      ['F2', 'new'],
    ]);
    expect(state.decision.outcome).toBe('pass');
  });

  test('scores rise with a fix, though a milder finding is left, and not with the fix of a milder one', async () => {
    const steps = ['token', 'cookie', 'header', 'origin'].map((name) => `trust_${name}(request.${name});`);
    const highs = steps.map((quote, index) => {
      const title = ['Forged bearer accepted', 'Session fixation', 'Spoofable proxy address', 'Open CORS'][index];
      return injection({ path: 'auth.js', line: index + 1, quote, title, detail: title, severity: 'high' });
    });
    const medium = badLimit({ dimension: 'security' });
    const nit = injection({ path: 'nit.js', line: 1, quote: 'var unused;', title: 'Unused', severity: 'low' });
    const repo = changedRepo().write({
      'auth.js': `${steps.join('\n')}\n`,
      'nit.js': 'var unused;\n',
      'a.js': 'a();\n',
    });
    const found = opinion([injection(), ...highs, medium, nit], { security: 20, correctness: 50 });
    const totalAfter = async (files) => (await review(silent, { repo: repo.write(files) })).state.decision.card.total;
    expect((await review(saying(found), { repo })).state.decision.card.total).toBe(64.5);
    expect(await totalAfter({ 'a.js': 'b();\n' })).toBe(64.5);
    // Correctness has no finding of its own, so any fix frees it.
    expect(await totalAfter({ 'nit.js': 'go();\n' })).toBe(72.5);
    const db = repo.read('src/db.js').replace(QUERY, 'const rows = db.users.byId(id);');
    const { state } = await review(silent, { repo: repo.write({ 'auth.js': 'verify();\n', 'src/db.js': db }) });
    expect(state.findings.filter(({ status }) => status === 'standing')).toMatchObject([{ title: medium.title }]);
    expect(state.decision).toMatchObject({ outcome: 'pass', card: { total: 90 } });
  });

  test('a touched line counts until a seat rules, and a member that passes over it is asked again', async () => {
    const { repo } = await review(critical);
    const quote = QUERY.replace('+ id', '+ Number(id)');
    repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, quote) });
    const { state, seatRegistry } = await review(silent, { repo });
    expect(state).toMatchObject({ findings: [{ history: 'open', evidence: { quote: `  ${quote}` } }] });
    expect(state.decision.outcome).toBe('fail');
    expect(seatRegistry.calls[0].prompt).toContain(`It read: ${QUERY}`);
    expect(seatRegistry.calls.filter(({ prompt }) => prompt.includes('whether the edit fixed F1'))).toHaveLength(2);

    const responses = [{ finding: 'F1', stance: 'dispute', reason: 'It is a number now.', quote }];
    const ruled = await review(saying({ ...opinion(), responses }), { repo: repo.write({ 'a.js': 'a();\n' }) });
    expect(ruled.state).toMatchObject({ findings: [{ status: 'fixed' }], decision: { outcome: 'pass' } });
  });

  test('a refutation is a fix only when it cites a line that was added since', async () => {
    const { repo } = await review(saying(opinion([injection({ severity: 'high' }), badLimit()])));
    const check = 'assertInteger(id);';
    repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, `${check}\n  ${QUERY}`) });
    const responses = [check, GUARD].map((quote, index) => ({ finding: `F${index + 1}`, stance: 'dispute', quote }));
    const scripts = { ...saying({ ...opinion(), responses }), claude: { synthesis: { summary: 'Ruled.', responses } } };
    const sinceOf = ({ state }) => Object.fromEntries(context(resultOf(state))).Since;
    expect(sinceOf(await review(scripts, { repo }))).toContain('0 still open, 1 fixed, 1 refuted or dismissed');
    repo.write({ 'src/db.js': repo.read('src/db.js').replace('return rows.slice(0, limit);', 'yield* all;') });
    expect(sinceOf(await review(silent, { repo }))).toContain('0 still open, 0 fixed');
  });

  test('calls nothing fixed when the seats are out', async () => {
    const { repo } = await review(critical);
    repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, 'const rows = db.raw(`SELECT ${id}`);') });
    const { state } = await review(saying({ $fail: 'quota' }), { repo });
    expect(state.findings[0].history).not.toBe('fixed');
    expect(state.decision.outcome).not.toBe('pass');
  });

  test('keeps a low score that had no finding while its files are carried over', async () => {
    const low = opinion([], { security: 40, maintainability: 40 });
    const { repo } = await review(saying(low));
    const { state } = await review(silent, { repo: repo.write({ 'note.js': 'note();\n' }) });
    expect(state.decision).toMatchObject({ outcome: 'fail', card: { total: 65 } });
    expect((await review(silent, { repo })).state).toMatchObject({
      lineage: { kind: 'reused' },
      decision: state.decision,
    });
  });

  test('that had nothing new to send is reused with its outcome', async () => {
    const { repo } = await review(silent, { repo: changedRepo().write({ 'logo.png': '\0PNG' }) });
    const { state } = await review(silent, { repo: repo.write({ 'logo.png': null }) });
    expect(state).toMatchObject({ shards: [], decision: { outcome: 'pass' } });
    expect((await review(silent, { repo })).state.decision).toEqual(state.decision);
  });
});

const out = { default: { $fail: 'quota' } };
const sentFiles = ({ state }) => state.shards.flatMap(({ parts }) => parts.map(({ path }) => path));

describe('a file is carried over only while what it rests on stands', () => {
  test('a moved base is a full review, with findings and triage carried', async () => {
    const first = await holdCouncil(saying(opinion([injection(), badLimit()])));
    await first.session.send({ type: 'severity', finding: 'F1', severity: 'low', reason: 'Admins only.' });
    await first.councils.close();
    const { repo } = first;
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'src/pool.js': 'export async function query() {}\n', 'AGENTS.md': 'Await every query.\n' });
    repo.git('rebase', '-q', 'main', 'feature');
    const second = await review(silent, { repo });
    expect(sentFiles(second)).toEqual(['src/db.js']);
    expect(second.state.findings).toMatchObject([
      { id: 'F1', severity: 'low', history: 'open' },
      { id: 'F2', status: 'standing' },
    ]);
  });

  test('those that used a declaration which changed, or may have used a file that left, are read again', async () => {
    const repo = changedRepo().write({
      'price.js': 'export function price(item) {\n  return item.cents;\n}\n',
      'cart.js': "import { price } from './price.js';\nexport const total = (item) => price(item) * 2;\n",
    });
    const after = async (text) => sentFiles(await review(silent, { repo: repo.write({ 'price.js': text }) }));
    await review(silent, { repo });
    expect(await after(`${repo.read('price.js')}log();\n`)).toEqual(['price.js']);
    expect(await after(repo.read('price.js').replace('function', 'async function'))).toEqual(['cart.js', 'price.js']);
    const wrapped = (...parameters) => `function price(\n${parameters.map((one) => `  ${one},\n`).join('')}) {}\n`;
    await after(`${wrapped('item')}export { price };\n`);
    expect(await after(`${wrapped('shop', 'item')}export { price };\n`)).toContain('cart.js');
    expect(await after(wrapped('shop', 'item'))).toContain('cart.js');
    expect(await after(null)).toEqual(['cart.js', 'src/db.js']);
  });

  test('a file of the base that is renamed has left its name, so all is read again', async () => {
    const repo = createRepo({ 'price.js': 'export default 5;\n' }).write({ 'cart.js': "import './price.js';\n" });
    await review(silent, { repo });
    repo.git('mv', 'price.js', 'cost.js');
    expect(sentFiles(await review(silent, { repo }))).toContain('cart.js');
  });
});

describe('a blocking finding outlasts', () => {
  const caller = { path: 'src/route.js', line: 1, quote: 'send(users(db, request.query.id));' };
  const outside = saying(opinion([injection(caller)]));
  const withCaller = () => createRepo({ 'src/route.js': `${caller.quote}\n` }).write({ 'src/db.js': `${QUERY}\n` });
  const ruling = (stance) => ({
    summary: 'Ruled.',
    responses: [{ finding: 'F1', stance, reason: 'I read the caller.' }],
  });

  test('a chairman that is out, and that run is not reused', async () => {
    const member = { ...outside.gemini, synthesis: out.default };
    const first = await review({ gemini: member, codex: member, claude: out }, { repo: withCaller(), ci: true });
    expect(first.state).toMatchObject({
      findings: [{ status: 'pre_existing' }],
      decision: { outcome: 'inconclusive' },
    });
    const second = await review({ ...silent, claude: { synthesis: ruling('agree') } }, { repo: first.repo, ci: true });
    expect(second.state.decision.outcome).toBe('fail');
  });

  test('a budget', async () => {
    const { state } = await review(outside, { repo: withCaller(), flags: { max_tokens: 240 } });
    expect(state.decision).toMatchObject({ outcome: 'inconclusive', reasons: [expect.stringContaining('no ruling')] });
  });

  test('a chairman that passes over it, until it is asked again and rules', async () => {
    const claude = { synthesis: [{ summary: 'All is well.' }, ruling('dispute')] };
    const { state, seatRegistry } = await review({ ...outside, claude }, { repo: withCaller() });
    expect(seatRegistry.calls.at(-1).prompt).toContain('whether this change causes F1');
    expect(state.decision.outcome).toBe('pass');
  });

  test('a run without its quorum, a seat that is gone, and a return to the tree that passed', async () => {
    const { repo } = await review(silent);
    await review({ ...critical, codex: out }, { repo: repo.write({ 'note.js': 'note();\n' }) });
    const { state } = await review(silent, { repo: repo.write({ 'note.js': null }) });
    expect(state.decision.outcome).toBe('fail');
    const without = await review({ codex: silent.codex, claude: silent.codex }, { repo });
    expect([without.state.decision.outcome, sentFiles(without)]).toEqual(['fail', ['src/db.js']]);
  });

  test('an answer that is sent back for its scores, and counts once when it is repeated', async () => {
    const reworded = injection({ title: 'The id reaches the query unescaped' });
    for (const again of [[], [reworded]]) {
      const gemini = { opinion: [{ ...opinion([injection()]), scores: [] }, opinion(again)] };
      expect((await review({ ...silent, gemini })).state.findings).toMatchObject([{ status: 'standing' }]);
    }
  });

  test('a reply that is cut off: it decides nothing alone, and counts beside a quorum or in the next review', async () => {
    const cut = JSON.stringify(opinion([injection()])).slice(0, -60);
    const outcomeOf = async (...run) => (await review(...run)).state.decision.outcome;
    expect(await outcomeOf({ ...silent, gemini: { opinion: [cut, opinion()] } })).toBe('fail');

    const crash = ({ onProgress }) => onProgress({ type: 'text', text: cut }) ?? { $fail: 'timeout' };
    const { repo, state } = await review({ ...silent, gemini: { opinion: crash } });
    expect(state).toMatchObject({ findings: [], decision: { outcome: 'inconclusive' } });
    expect(await outcomeOf(silent, { repo })).toBe('fail');
    repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, 'const rows = db.users.byId(id);') });
    expect(await outcomeOf(silent, { repo })).toBe('pass');
  });

  test('being raised by the chairman alone', async () => {
    const { state } = await review({
      ...silent,
      claude: { synthesis: { summary: 'Missed.', findings: [injection()] } },
    });
    expect(state.decision.outcome).toBe('fail');
  });

  test('an edit that no seat may read', async () => {
    const { repo } = await review(critical);
    repo.write({ 'src/db.js': repo.read('src/db.js').replace('const rows', 'let rows'), 'note.js': 'note();\n' });
    const { state } = await review(silent, { repo, flags: { exclude: ['src/db.js'] } });
    expect(state.findings).toMatchObject([{ status: 'standing', history: 'open' }]);
  });
});

test('one high finding fails the gate unless high_max allows it, and its cap goes with it', async () => {
  const high = saying(opinion([injection({ severity: 'high' }), badLimit({ dimension: 'security', severity: 'low' })]));
  const { repo, state } = await review(high);
  expect(state.decision.reasons).toEqual(['To pass, fix 1 high finding (F1)']);
  expect((await review(high, { repo, flags: { quality_gate: { high_max: 3 } } })).state.decision.outcome).toBe('pass');
  repo.write({ 'src/db.js': repo.read('src/db.js').replace(QUERY, 'const rows = db.users.byId(id);') });
  expect((await review(silent, { repo })).state.decision.card.total).toBe(90);
});
