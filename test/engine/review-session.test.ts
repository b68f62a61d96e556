import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { pathsOf } from '../../src/record/runs.ts';
import { badLimit, holdCouncil, injection, testCouncils } from '../support/council.ts';
import { opinion } from '../support/seats.ts';

const HANG = { $hang: true };
const scripts = (gemini = {}, codex = {}) => ({
  gemini: { opinion: opinion([injection()], { security: 30 }), ...gemini },
  codex: { opinion: opinion([badLimit()]), ...codex },
  claude: {},
});
const asked = (seatRegistry, count) =>
  expect.poll(() => seatRegistry.calls.length, { interval: 5, timeout: 20_000 }).toBe(count);

test('a stopped seat is left behind, and a retry brings its findings in after the others', async () => {
  const { councils, seatRegistry } = await testCouncils(scripts({ opinion: [HANG, opinion([injection()])] }));
  const session = await councils.convene('', null);
  await asked(seatRegistry, 2);
  expect(session.refusal({ type: 'retry', participant: 'gemini' })).toContain('still working');
  await session.send({ type: 'stop', participant: 'gemini' });
  await session.settled();
  expect(session.run.state.decision.outcome).toBe('inconclusive');

  await session.send({ type: 'retry', participant: 'gemini' });
  await session.settled();
  const { findings, decision } = session.run.state;
  expect(findings.map(({ id, severity }) => [id, severity])).toEqual([
    ['F1', 'medium'],
    ['F2', 'critical'],
  ]);
  expect(decision.outcome).toBe('fail');
  expect(seatRegistry.callsTo('codex').map(({ stage }) => stage)).toEqual(['opinion', 'rebuttal']);
});

test('a retry joins the stage that is still open', async () => {
  let release;
  const slow = () =>
    new Promise((resolve) => {
      release = () => resolve(opinion());
    });
  const { councils, seatRegistry } = await testCouncils(
    scripts({ opinion: [{ $fail: 'quota' }, opinion()] }, { opinion: slow }),
  );
  const session = await councils.convene('', null);
  await expect.poll(() => session.refusal({ type: 'retry', participant: 'gemini' }), { timeout: 20_000 }).toBeNull();
  await session.send({ type: 'retry', participant: 'gemini' });
  await asked(seatRegistry, 3);
  release();
  await session.settled();
  expect(session.run.state.stages.map(({ name }) => name)).toEqual(['opinion', 'synthesis']);
  expect(session.run.state.decision.outcome).toBe('pass');
});

test("the user's question reaches members and chairman, however many rounds the chairman has left", async () => {
  const { session, seatRegistry } = await holdCouncil(scripts(), { flags: { extra_rounds: 0 } });
  await expect(session.send({ type: 'round', question: ' ', finding: null })).rejects.toThrow('empty');
  await expect(session.send({ type: 'round', question: 'Why?', finding: 'F9' })).rejects.toThrow('no finding F9');
  await session.send({ type: 'round', question: 'Is id ever a string?', finding: 'F1' });
  await session.settled();
  const round = seatRegistry.calls.slice(5);
  expect(round.map(({ seat }) => seat)).toEqual(['gemini', 'codex', 'claude']);
  for (const { prompt } of round) expect(prompt).toMatch(/Is id ever a string\?[^]*F1 \[/);
  for (const { prompt } of round) expect(prompt).not.toContain('F2 [');
});

test('switching preset stops the work, and switching back carries on for free', async () => {
  const risk = opinion([], {}, ['probability', 'impact', 'mitigation', 'detection', 'urgency']);
  const { councils, seatRegistry } = await testCouncils(
    scripts({ opinion: [HANG, risk, opinion()] }, { opinion: [opinion(), risk] }),
  );
  const first = await councils.convene('', null);
  await expect.poll(() => first.run.state.turns.some(({ answer }) => answer), { timeout: 20_000 }).toBe(true);
  const second = await councils.switchPreset(first, 'risk-assessment');
  await second.settled();
  expect(first.run.state.status).toBe('interrupted');
  expect(second.run.state.decision.card.verdict).toBe('Negligible');

  const back = await councils.switchPreset(second, 'code-review');
  await back.settled();
  expect(back.run.state).toMatchObject({ id: first.run.state.id, decision: { outcome: 'pass' } });
  expect(seatRegistry.callsTo('codex', 'opinion')).toHaveLength(2);

  const calls = seatRegistry.calls.length;
  expect((await councils.switchPreset(back, 'risk-assessment')).run.state.decision).toEqual(second.run.state.decision);
  expect(seatRegistry.calls).toHaveLength(calls);
});

test('a record cut after any event, even within a line, resumes to the same result and repeats no finished turn', async () => {
  const { councils, session, state, seatRegistry, repo } = await holdCouncil(scripts());
  await councils.close();
  const log = pathsOf(councils.context.folders, state.id).log('review');
  const lines = readFileSync(log, 'utf8').trimEnd().split('\n');
  const seated = lines.findIndex((line) => line.includes('"type":"seated"'));
  expect(lines.length).toBeGreaterThanOrEqual(session.run.events.length);

  const again = await testCouncils(scripts(), { repo });
  for (let kept = seated + 1; kept < lines.length; kept += 1) {
    writeFileSync(log, `${lines.slice(0, kept).join('\n')}\n${lines[kept].slice(0, 20)}`);
    again.seatRegistry.calls.length = 0;
    const resumed = await again.councils.open(null);
    const finished = resumed.run.state.turns.filter(({ answer }) => answer).length;
    resumed.resume();
    await resumed.settled();
    await resumed.close();
    expect(resumed.run.state.findings).toEqual(state.findings);
    expect(resumed.run.state.decision).toEqual(state.decision);
    expect(finished + again.seatRegistry.calls.length).toBe(seatRegistry.calls.length);
  }
});

test('a prepared council uses the conversations opened for it, on the subject as it is at Enter', async () => {
  const { councils, seatRegistry, repo } = await testCouncils(scripts());
  const opened = vi.spyOn(seatRegistry.seat('codex'), 'open');
  await councils.prepare('review this change', null);
  await expect.poll(() => opened.mock.calls.length, { timeout: 20_000 }).toBe(1);
  repo.write({ 'late.js': 'typedMeanwhile();\n' });
  await (await councils.convene('review this change', null)).settled();
  expect(opened).toHaveBeenCalledTimes(1);
  expect(seatRegistry.callsTo('codex')[0].prompt).toContain('typedMeanwhile');
});
