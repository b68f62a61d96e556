import { expect, test } from 'vitest';
import { renderReport } from '../../../src/report/render.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { badLimit, GUARD, holdCouncil, injection, testCouncils } from '../../support/council.ts';
import { enterRoom } from '../../support/room.ts';
import { opinion } from '../../support/seats.ts';

const stagesOf = ({ stages }) => stages.map(({ name }) => name).join(' ');
const agree = (more) => ({ summary: 'Read again.', responses: [{ finding: 'F1', stance: 'agree', ...more }] });
const raise = (first, second, more = {}) => ({
  gemini: { opinion: opinion(first), ...more.gemini },
  codex: { opinion: opinion(second), ...more.codex },
  claude: more.claude ?? {},
});
const as = (severity) => injection({ severity });
const DEBATED = 'opinion rebuttal synthesis';

test.each([
  ['both raise it', [as('high')], [as('high')], 'opinion'],
  ['both would block', [as('high')], [as('critical')], 'opinion'],
  ['neither would block', [as('low')], [as('medium')], 'opinion'],
  ['one would block', [as('high')], [as('medium')], DEBATED],
  ['one raises it', [as('low')], [], DEBATED],
  ['one citation fails', [as('high')], [injection({ severity: 'high', quote: 'db.exec(id)' })], DEBATED],
])('in CI, when %s', async (_name, first, second, stages) => {
  const { state } = await holdCouncil(raise(first, second), { ci: true });
  expect(stagesOf(state)).toBe(stages);
  expect(resultOf(state).no_debate).toBe(stages === DEBATED ? null : 'No cross-review, since nothing was contested');
});

test('outside CI agreement still gets its chairman, who sees the commit and the hunk, and a round can be called', async () => {
  const { session, seatRegistry } = await holdCouncil(raise([injection()], [injection()]));
  expect(seatRegistry.callsTo('claude')[0].prompt).toMatch(/List users[^]*The hunks behind[^]*4\+ +return rows.slice/);
  await session.send({ type: 'round', question: 'Is it reachable?', finding: null });
  await session.settled();
  expect(stagesOf(session.run.state)).toBe('opinion synthesis rebuttal synthesis');
  expect(seatRegistry.callsTo('codex', 'rebuttal')[0].prompt).toContain('SQL injection through id');
});

test('only the contested findings are debated', async () => {
  const { seatRegistry } = await holdCouncil(raise([injection(), badLimit()], [injection()]));
  const [{ prompt }] = seatRegistry.callsTo('codex', 'rebuttal');
  expect(prompt).toContain('A fractional limit');
  expect(prompt).toMatch(/Not contested.*\nF1 .*SQL injection/);
  expect(prompt).not.toContain('concatenated');
});

const rules = (severity) => ({ claude: { synthesis: agree({ severity, reason: 'Rare.' }) } });
const rates = (severity) => ({ gemini: { rebuttal: agree({ severity }) } });
test.each([
  ['the highest stands without a ruling', ['high', 'medium'], { claude: { synthesis: { $fail: 'quota' } } }, 'high'],
  ['the chairman settles it', ['high', 'medium'], rules('medium'), 'medium'],
  ['but within the range', ['high', 'medium'], rules('low'), 'medium'],
  ['also upwards', ['high', 'medium'], rules('critical'), 'high'],
  ['agreement leaves no range', ['high', 'high'], rules('low'), 'high'],
  ['a seat raises its own', ['medium'], rates('high'), 'high'],
  ['a seat lowers its own', ['medium'], rates('low'), 'low'],
  ['but not a blocker', ['high'], rates('low'), 'high'],
  ['until the chairman agrees', ['high'], { ...rates('low'), ...rules('low') }, 'low'],
  [
    "a second member's rating widens the range",
    ['high'],
    { codex: rates('medium').gemini, ...rules('medium') },
    'medium',
  ],
])('severity: %s', async (_name, [first, second], more, severity) => {
  const { state } = await holdCouncil(raise([as(first)], second ? [as(second)] : [], more));
  expect(state.findings).toMatchObject([{ severity }]);
});

test("a seat corrects its own finding, and nobody else's", async () => {
  const correction = (word) => ({
    rebuttal: agree({ new_title: `${word} title`, new_detail: word, new_fix: `${word} fix` }),
  });
  const { state } = await holdCouncil(
    raise([badLimit()], [], { gemini: correction('Right'), codex: correction('Foreign') }),
  );
  expect(resultOf(state).findings).toMatchObject([{ title: 'Right title', detail: 'Right', fix: 'Right fix' }]);
});

const MERGED = [
  [injection({ severity: 'high', fix: 'Bind the id.' })],
  [injection({ severity: 'medium', detail: 'The id goes into the SQL query unescaped.', fix: 'Cast the id.' })],
];

test("seats and users get each seat's words, severity and fix", async () => {
  const { session, seatRegistry } = await holdCouncil(raise(...MERGED));
  const second = /medium[^]*SQL query unescaped[^]*Cast the id/;
  expect(seatRegistry.callsTo('gemini', 'rebuttal')[0].prompt).toMatch(second);
  expect(seatRegistry.callsTo('codex', 'rebuttal')[0].prompt).toMatch(
    /F1 \[medium[^]*raised it as high[^]*Bind the id/,
  );
  expect(seatRegistry.callsTo('claude')[0].prompt).toMatch(second);
  for (const format of ['text', 'markdown']) expect(renderReport(format, session.run)).toMatch(second);
  expect(resultOf(session.run.state).findings[0].sources[1]).toMatchObject({ severity: 'medium', fix: 'Cast the id.' });
});

test('a member has one label for the whole run, and users read its name', async () => {
  const first = await holdCouncil(raise(...MERGED));
  const [gemini, codex] = ['gemini', 'codex'].map(
    (seat) => /knows you as (Member \w)/.exec(first.seatRegistry.callsTo(seat, 'rebuttal')[0].prompt)[1],
  );
  expect(gemini).not.toBe(codex);
  expect(first.seatRegistry.callsTo('gemini', 'rebuttal')[0].prompt).toContain(`${codex} raised it as medium`);
  expect(first.seatRegistry.callsTo('claude')[0].prompt).toContain(`${codex} raised it as medium`);

  const claude = {
    synthesis: { summary: `${gemini} beats ${codex}.`, responses: [{ finding: 'F1', stance: 'agree', quote: GUARD }] },
  };
  const { councils } = await testCouncils(raise(...MERGED, { claude }));
  const room = await enterRoom(councils, { request: 'Review this change.' });
  await room.see(' FAIL ', 'Gemini beats Codex.');
  room.press('q');
  expect(resultOf((await room.closed).run.state).synthesis).toBe('Gemini beats Codex.');
});

test('a label that the subject itself brought up is no seat', async () => {
  const finding = injection({ detail: "Member A can read Member B's rows." });
  const claude = { synthesis: { summary: 'Member A reads too much.' } };
  const { state } = await holdCouncil(raise([finding], [], { claude }));
  expect(resultOf(state).synthesis).toBe('Member A reads too much.');
});

test('prompts and schemas leave out what their stage does not use', async () => {
  const { seatRegistry } = await holdCouncil(raise([injection()], []));
  const [asked, rebuttal] = seatRegistry.callsTo('gemini');
  const [synthesis] = seatRegistry.callsTo('claude');
  expect(asked.prompt).not.toMatch(/"(verdict|question|rubric_id|responses|choice)"/);
  expect(rebuttal.prompt).not.toMatch(/"(verdict|question|rubric_id|scores)"/);
  expect(synthesis.prompt).not.toMatch(/"(verdict|findings)"/);
  expect(JSON.stringify(asked.options.schema)).not.toMatch(/"(verdict|question|rubric_id|choice)"/);
  expect([asked, rebuttal, synthesis].map(({ schema }) => schema.required.join(' '))).toEqual([
    'summary findings scores',
    'summary findings responses',
    'summary responses scores question recommendations',
  ]);
  expect(rebuttal.conversation).toBe(asked.conversation);
});
