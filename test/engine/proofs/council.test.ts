import { describe, expect, test } from 'vitest';
import { checkSandbox } from '../../../src/proof/sandbox.ts';
import { FORMATS } from '../../../src/report/formats.ts';
import { renderReport } from '../../../src/report/render.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { holdCouncil, testCouncils } from '../../support/council.ts';
import { writeFiles } from '../../support/repo.ts';
import { enterRoom } from '../../support/room.ts';
import { opinion } from '../../support/seats.ts';
import { BROKEN, brokenCart, cart, HARMLESS, RIGHT, reply, script, skipped } from './support.ts';

const CLEAN = { opinion: opinion() };
const OTHER_LINE = { path: 'cart.mjs', line: 1, quote: 'export function total(items) {' };

async function prove(gemini, { repo = brokenCart(), codex = CLEAN, claude = {}, flags = { prove: true } } = {}) {
  const held = await holdCouncil({ gemini, codex, claude }, { repo, flags });
  await held.councils.close();
  return { ...held, result: resultOf(held.state), stages: held.seatRegistry.calls.map(({ stage }) => stage) };
}

test('with proving off, no prompt or schema mentions it, and a script that a seat offers is not kept', async () => {
  const { seatRegistry, result } = await prove({ opinion: opinion([skipped()]) }, { flags: {} });
  expect(seatRegistry.calls).toHaveLength(5);
  for (const { prompt, options } of seatRegistry.calls)
    expect(prompt + JSON.stringify(options.schema)).not.toMatch(/proof/i);
  expect(result.findings[0].proof).toBeNull();
});

describe.skipIf(await checkSandbox())('in a sandbox', () => {
  test('a script runs while other seats work, costs no turn, and its finding holds against all but a stated objection', async () => {
    const finding = skipped({ quote: 'not in the file', fix: 'Drop the slice.' });
    const other = skipped({ title: 'Prices may be strings', detail: 'Text is joined.', ...OTHER_LINE, proof: null });
    const { councils, seatRegistry } = await testCouncils(
      {
        gemini: { opinion: opinion([other, finding]), rebuttal: reply('withdraw') },
        codex: {
          opinion: () =>
            expect
              .poll(hasRun, { timeout: 30_000 })
              .toBe(true)
              .then(() => opinion()),
        },
        claude: { synthesis: reply('dispute', OTHER_LINE) },
      },
      { repo: brokenCart(), flags: { prove: true } },
    );
    const hasRun = () => session.run.state.proofTasks.some(({ result }) => result === 'reproduced');
    const session = await councils.convene('', null);
    await session.settled();

    const { findings, outcome } = resultOf(session.run.state);
    expect([outcome, findings[0].id, findings[0].title, findings[0].status]).toEqual([
      'fail',
      'F1',
      finding.title,
      'standing',
    ]);
    expect(findings[0].proof).toMatchObject({
      state: 'reproduced',
      script: script(),
      runs: 3,
      base: { expected: 5, actual: 5 },
      change: { expected: 5, actual: 3 },
    });
    expect(seatRegistry.calls).toHaveLength(5);
    for (const [seat, stage] of [
      ['codex', 'rebuttal'],
      ['claude', 'synthesis'],
    ]) {
      expect(seatRegistry.callsTo(seat, stage)[0].prompt).toMatch(/expected 5, actual 3[^]*import \{ total \}/);
    }
  });

  test('the chairman can refute it as intended, and a suggested fix is tried and reported in every format', async () => {
    const fix = `\`\`\`js\n${RIGHT}\n\`\`\``;
    const gemini = { opinion: opinion([skipped({ fix })]) };
    const { session } = await prove(gemini);
    const text = renderReport('text', session.run, {});
    expect(text).toMatch(/F1 +HIGH +✓ reproduced +The first item[^]*expected 5 +on main 5 +on this change 3/);
    expect(text).toContain('3 of 3 runs · the suggested fix makes it pass');
    for (const format of FORMATS) expect(renderReport(format, session.run, {}), format).toContain('reproduced');

    const claude = { synthesis: reply('dispute', { ...OTHER_LINE, because: 'Intended' }) };
    const { result } = await prove({ opinion: opinion([skipped({ fix: '```\n  return 0;\n```' })]) }, { claude });
    expect(result.findings[0]).toMatchObject({ status: 'refuted', proof: { passes_with_fix: false } });
  });

  test.each([
    ['says nothing, and it still counts', reply('unsure'), 'standing', 'not_reproduced'],
    ['withdraws', reply('withdraw'), 'withdrawn', 'not_reproduced'],
    ['mends it', reply('agree', { proof: script(), new_detail: 'Two items will do.' }), 'standing', 'reproduced'],
  ])('a seat that sees its failed script in the cross-review %s', async (_name, rebuttal, status, state) => {
    const proof = state === 'reproduced' ? BROKEN : HARMLESS;
    const { result, seatRegistry, stages } = await prove({ opinion: opinion([skipped({ proof })]), rebuttal });
    expect(seatRegistry.callsTo('gemini', 'rebuttal')[0].prompt).toMatch(
      proof === BROKEN ? /totl is not defined/ : /actual 0/,
    );
    expect(result.findings[0]).toMatchObject({ status, proof: { state } });
    expect(result.findings[0].detail === 'Two items will do.').toBe(state === 'reproduced');
    expect(stages).not.toContain('proof');
  });

  test('it outlives a rewrite that fixes nothing and one that breaks its script, and a real fix ends it, whatever seats say', async () => {
    const { repo } = await prove({ opinion: opinion([skipped()]) });
    const saysFixed = { opinion: { ...opinion(), ...reply('dispute', OTHER_LINE) } };
    const again = async (files, gemini, claude) => {
      const { result } = await prove(gemini, { repo: repo.commit(files), claude });
      return [
        result.outcome,
        ...result.findings.map(({ id, history, proof }) => `${id} ${history} ${proof?.rerun.result}`),
      ];
    };
    const rewritten = cart('  const [, ...rest] = items;', '  return rest.reduce((all, { price }) => all + price, 0);');
    expect(await again(rewritten, saysFixed, { synthesis: reply('dispute', OTHER_LINE) })).toEqual([
      'fail',
      'F1 open wrong',
    ]);
    const renamed = { 'cart.mjs': rewritten['cart.mjs'].replace('total', 'sum') };
    expect(await again(renamed, CLEAN)).toEqual(['fail', 'F1 open broken']);
    const insists = { opinion: { ...opinion(), ...reply('agree', OTHER_LINE) } };
    expect(await again(cart('  // All of them.', RIGHT), insists)).toEqual(['pass', 'F1 fixed right']);
  });

  test('a script that passes does not swallow a new claim about the same line', async () => {
    const { repo } = await prove({ opinion: opinion([skipped()]) });
    const line = '  return items.slice(items.length > 2 ? 1 : 0).reduce((sum, item) => sum + item.price, 0);';
    const more = skipped({
      quote: line.trim(),
      detail: 'slice still drops the first item from the total of three.',
      proof: null,
    });
    const { result } = await prove({ opinion: opinion([more]) }, { repo: repo.commit(cart(line)) });
    expect([result.outcome, ...result.findings.map(({ id, status }) => `${id} ${status}`)]).toEqual([
      'fail',
      'F2 standing',
      'F1 fixed',
    ]);
  });

  test("a proof that is asked for afterwards gets one second try, goes to the builder, and judges the builder's work", async () => {
    const build = (_request, { folder }) => {
      writeFiles(folder, cart('  return items.slice(1).reduce((all, { price }) => all + price, 0);'));
      return { summary: 'Fixed.' };
    };
    const proof = [reply('agree', { proof: BROKEN }), { summary: 'Here.', proof: script() }];
    const gemini = { opinion: [opinion([skipped({ severity: 'low' })]), opinion()], proof };
    const { councils, session, seatRegistry } = await holdCouncil(
      { gemini, codex: CLEAN, claude: { fix: build } },
      { repo: brokenCart() },
    );
    await session.send({ type: 'prove', findings: ['F1'] });
    await session.settled();
    expect(seatRegistry.calls.slice(5).map(({ seat, stage }) => `${seat} ${stage}`)).toEqual([
      'gemini proof',
      'gemini proof',
    ]);
    const { schema, options } = seatRegistry.calls[5];
    for (const one of [schema, options.schema]) expect(JSON.stringify(one)).toContain('"proof"');
    expect(schema.required).toEqual(['summary', 'responses']);
    expect(session.run.state.findings[0].proof.state).toBe('reproduced');

    const fix = await councils.fix({ source: session.run, builder: null });
    await fix.settled();
    expect(seatRegistry.callsTo('claude', 'fix')[0].prompt).toContain("import { total } from './cart.mjs'");
    expect(fix.review.session.run.state.findings).toMatchObject([{ id: 'F1', status: 'standing', history: 'open' }]);
  });

  test('the room asks once, proves on v, shows the script and writes it on V', async () => {
    const repo = brokenCart();
    const gemini = { opinion: opinion([skipped()]), proof: reply('agree', { proof: script() }) };
    const { councils } = await testCouncils({ gemini, codex: CLEAN, claude: {} }, { repo, fresh: true });
    const room = await enterRoom(councils, { request: 'Review this change', rows: 50 });
    await room.see('v proves a finding');
    room.press('v');
    await room.see('Prove F1 by running it?');
    room.press('a');
    await room.see('✓ reproduced');
    room.press('enter');
    await room.see("import { total } from './cart.mjs'");
    room.press('V');
    await room.see('Wrote proof.mjs');
    expect(repo.read('proof.mjs')).toBe(script().files[0].content);
    expect((await councils.plan('Review this change', null)).start.rules.prove).toBe('always');
  });
});
