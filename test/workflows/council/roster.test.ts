import { expect, test } from 'vitest';
import { parseSeatRef } from '../../../src/config/values.ts';
import { chairmanOf, independenceOf, membersOf } from '../../../src/engine/queries.ts';
import { holdCouncil, injection } from '../../support/council.ts';
import { opinion } from '../../support/seats.ts';

const PLANNING = ['feasibility', 'architecture', 'security', 'user_value', 'cost'];
const seat = (more = {}) => ({ opinion: opinion(), ...more });
const claude = (more = {}) => seat({ traits: { models: ['opus', 'sonnet'], model: 'opus' }, ...more });
const named = (...names) => names.map((name) => ({ seat: name, model: null }));
const idsOf = (state) => [...membersOf(state), chairmanOf(state)].map((participant) => participant?.id);

test.each([
  [['gemini', 'codex', 'claude'], ['gemini', 'codex', 'claude'], 'cross_vendor'],
  [['codex', 'claude'], ['claude', 'codex', 'claude:opus'], 'cross_vendor'],
  [['gemini', 'codex'], ['gemini', 'codex', 'gemini#2'], 'cross_vendor'],
  [['claude'], ['claude', 'claude:sonnet', 'claude:opus'], 'cross_family'],
  [['codex'], ['codex', 'codex#2', 'codex#3'], 'same_model'],
])('with %j present, %j sit', async (detected, sitting, independence) => {
  const { state } = await holdCouncil({ gemini: seat(), codex: seat(), claude: claude() }, { detected });
  expect(idsOf(state)).toEqual(sitting);
  expect(independenceOf(state)).toBe(independence);
  expect(state.decision.outcome).toBe('pass');
});

test('a role goes to its preferred seat whatever the order, and a further member is general', async () => {
  const flags = { members: named('mine', 'codex', 'other') };
  const { state } = await holdCouncil({ mine: seat(), codex: seat(), other: seat(), claude: {} }, { flags });
  const { roles, general } = state.rules.preset;
  expect(membersOf(state).map(({ persona, weight }) => [persona, weight])).toEqual([
    [roles[0].persona, 1],
    [roles[1].persona, 2],
    [general, 1],
  ]);
});

test('planning falls back to three personas', async () => {
  const synthesis = { summary: 'So.', recommendations: [{ action: 'Go.', tradeoff: 'Time.', question: 'Why now?' }] };
  const { state } = await holdCouncil(
    { claude: claude({ opinion: opinion([], {}, PLANNING), synthesis }) },
    { request: 'Plan a move to Postgres' },
  );
  expect(membersOf(state).map(({ persona }) => persona.title.toLowerCase())).toEqual(['cto', 'ux', 'security']);
});

test('a detected seat that is logged out hands its role on, visibly', async () => {
  const { state } = await holdCouncil({
    gemini: { default: { $fail: 'logged_out' } },
    codex: seat(),
    claude: claude(),
  });
  expect(idsOf(state)).toEqual(['claude:opus', 'codex', 'claude']);
  expect(membersOf(state)[0].persona).toEqual(state.participants[0].persona);
  expect(state.notices.join()).toMatch(/takes over from Gemini \(logged out/);
  expect(state.decision.outcome).toBe('pass');
});

test('when every detected seat is logged out, the handing on ends', async () => {
  const out = { default: { $fail: 'logged_out' } };
  const { state, seatRegistry } = await holdCouncil({ gemini: out, codex: out, claude: out });
  expect(state.decision.outcome).toBe('inconclusive');
  expect(seatRegistry.calls.length).toBeLessThanOrEqual(4);
});

test('a stand-in model that the account lacks gives way to the usual one', async () => {
  const answer = (_request, { model }) => (model === 'sonnet' ? { $fail: 'model_unknown' } : opinion());
  const { state } = await holdCouncil({ claude: claude({ opinion: answer }) });
  expect(state.decision.outcome).toBe('pass');
  expect(independenceOf(state)).toBe('same_model');
});

test('a refused default gives way to the next model of its CLI, and a seat that refuses all to another seat', async () => {
  const traits = { models: ['large', 'small'] };
  const refusing = (...models) => ({
    traits,
    opinion: (_request, { model }) => (models.includes(model) ? { $fail: 'model_unknown' } : opinion()),
  });
  const { state } = await holdCouncil({ gemini: refusing(null), codex: refusing(null, 'small'), claude: claude() });
  expect(membersOf(state).map(({ seat, model }) => `${seat} ${model}`)).toEqual(['gemini small', 'claude opus']);
  expect(state.decision.outcome).toBe('pass');
});

test('what a seat has to say before or after its turn is told once', async () => {
  const notices = new Set(['Known at once.']);
  const learning = { traits: { notices }, opinion: () => notices.add('Learnt in a turn.') && opinion() };
  const { state } = await holdCouncil({ gemini: seat(), codex: learning, claude: claude() });
  expect(state.notices).toEqual([...notices]);
  expect(notices.size).toBe(2);
});

test('a member that the user named is never replaced', async () => {
  const scripts = { gemini: { default: { $fail: 'logged_out' } }, codex: seat(), claude: claude() };
  const { state } = await holdCouncil(scripts, { flags: { members: named('gemini', 'codex') } });
  expect(idsOf(state)).toEqual(['gemini', 'codex', 'claude']);
  expect(state.decision.outcome).toBe('inconclusive');
});

test("a failed chairman passes to a member's fresh conversation", async () => {
  const { state, seatRegistry } = await holdCouncil({
    gemini: seat(),
    codex: seat(),
    claude: { default: { $fail: 'quota' } },
  });
  const [member, deputy] = seatRegistry.callsTo('gemini');
  expect(deputy.stage).toBe('synthesis');
  expect(deputy.conversation).not.toBe(member.conversation);
  expect(chairmanOf(state).id).toBe('gemini#2');
});

test('when the deputy fails too, the computed card stands', async () => {
  const failing = { opinion: opinion([injection()]), synthesis: { $fail: 'quota' } };
  const { state, seatRegistry } = await holdCouncil({ gemini: failing, codex: failing, claude: failing });
  expect(seatRegistry.calls.filter(({ stage }) => stage === 'synthesis')).toHaveLength(2);
  expect(state.decision).toMatchObject({ outcome: 'fail', card: { total: 76.3 } });
});

test('with no seat the floor checks run, and the run says how to add one', async () => {
  const { state } = await holdCouncil({});
  expect(state.checks.map((check) => check.state)).toEqual(['passed', 'passed', 'passed']);
  expect(state.decision.outcome).toBe('inconclusive');
  expect(state.notices.join()).toContain('Add a seat');
});

test('a quorum that cannot be met is refused before any seat is asked', async () => {
  await expect(holdCouncil({ gemini: seat(), codex: seat() }, { flags: { quorum: 3 } })).rejects.toThrow('quorum is 3');
});

test("a named seat keeps its role with its next model, unless the model was the user's choice", async () => {
  const script = (traits) => ({
    traits: { models: ['large', 'medium', 'small'], ...traits },
    opinion: (_request, { model }) => (model === 'small' ? opinion() : { $fail: 'model_unknown' }),
  });
  const picking = script({ model: 'large', picksModel: true });
  const scripts = { cli: script(), api: picking, pinned: picking, set: script({ model: 'large' }), claude: claude() };
  const members = ['cli', 'api', 'pinned:large', 'set'].map(parseSeatRef);
  const { state } = await holdCouncil(scripts, { flags: { members } });
  const seated = membersOf(state).map(({ seat, model }) => `${seat} ${model}`);
  expect(seated).toEqual(['cli small', 'api small', 'pinned large', 'set large']);
});
