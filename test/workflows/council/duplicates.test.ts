import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { foldDuplicates } from '../../../src/findings/duplicates.ts';
import { addReplies } from '../../../src/findings/responses.ts';
import { renderFixBrief } from '../../../src/report/brief.ts';
import { renderReport } from '../../../src/report/render.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { changedRepo, holdCouncil, injection } from '../../support/council.ts';
import { claim, reviewOf } from '../../support/findings.ts';
import { opinion } from '../../support/seats.ts';

const CALL = 'users(db, request.query.id, 10);';
const caller = {
  path: 'src/api.js',
  line: 1,
  quote: CALL,
  title: 'A raw parameter reaches the database',
  detail: 'Anyone can choose it.',
  dimension: 'correctness',
  severity: 'high',
  fix: 'Parse it as a number.',
};
const same = (finding, twin, more) => ({ finding, stance: 'agree', reason: 'One defect.', same_as: twin, ...more });
const statuses = ({ findings }) => findings.map(({ status }) => status).join(' ');

test('one defect in two files counts once, is dismissed as one, and comes back when only one place is fixed', async () => {
  const repo = changedRepo().commit({ 'src/api.js': `${CALL}\n` }, 'Call it');
  const scored = (finding, score) => {
    const { scores, ...answer } = opinion([finding]);
    return { ...answer, scores: scores.map((one) => (one.dimension === 'correctness' ? { ...one, score } : one)) };
  };
  const seats = {
    gemini: { opinion: scored(injection(), 90) },
    codex: { opinion: scored(caller, 60), rebuttal: { summary: 'Same.', responses: [same('F2', 'F1')] } },
    claude: { synthesis: { summary: 'One defect.', responses: [same('F1', 'F2')] } },
  };
  const { session, seatRegistry, councils } = await holdCouncil(seats, { repo, ci: true });
  expect(seatRegistry.calls).toHaveLength(5);
  expect(seatRegistry.callsTo('claude')[0].prompt).toContain('agree, same as F1.');
  const result = resultOf(session.run.state);
  expect(result.findings).toMatchObject([
    { id: 'F1', counts: true, severity: 'critical' },
    { id: 'F2', counts: false, status: 'duplicate', duplicate_of: 'F1', severity: 'high', path: 'src/api.js' },
  ]);
  expect(result.dimensions.find(({ id }) => id === 'correctness')).toMatchObject({ score: 60, set_aside: [] });
  expect(parse(result.findings[0].waiver).map(({ path }) => path)).toEqual(['src/db.js', 'src/api.js']);
  for (const format of ['text', 'markdown']) {
    expect(renderReport(format, session.run)).toMatch(
      /src\/api\.js:1[^]*Anyone can choose[^]*Parse it[^]*same defect as F1/,
    );
  }
  expect(JSON.parse(renderReport('sarif', session.run)).runs[0].results).toMatchObject([
    { message: { text: expect.stringContaining('src/api.js:1') } },
  ]);
  expect(renderFixBrief(session.run.state)).toMatch(/## F1[^]*## F2 \(high, the same defect as F1\)/);

  const waived = () => parse(readFileSync(join(repo.root, '.council/waivers.yaml'), 'utf8')).waivers;
  await session.send({ type: 'dismiss', finding: 'F1', reason: 'Internal.' });
  expect([statuses(session.run.state), waived().length]).toEqual(['waived waived', 2]);
  await session.send({ type: 'undo' });
  expect(statuses(session.run.state)).toBe('standing duplicate');
  await councils.close();

  const silent = { gemini: { opinion: opinion() }, codex: { opinion: opinion() }, claude: {} };
  async function reviewAgain(files) {
    const { state, councils } = await holdCouncil(silent, { repo: repo.commit(files, 'Edit'), ci: true });
    await councils.close();
    return [statuses(state), state.decision.outcome];
  }
  expect(await reviewAgain({ 'notes.js': 'export {};\n' })).toEqual(['standing duplicate', 'fail']);
  expect(await reviewAgain({ 'src/db.js': 'export const users = lookUp;\n' })).toEqual(['fixed standing', 'fail']);
});

const LINES = ['alpha(first, input);', 'beta(second, input);', 'gamma(third, input);'];
const other = { path: 'a.js', line: 3, quote: LINES[2] };
const RULES = [
  ['a member folds a medium', 'high medium', { member: [same('F2', 'F1')] }, 'standing duplicate'],
  ['but not a blocker', 'high high', { member: [same('F2', 'F1')] }, 'standing standing'],
  [
    'nor by way of a third',
    'high high low',
    { member: [same('F1', 'F3'), same('F2', 'F3')] },
    'standing standing duplicate',
  ],
  [
    'the chairman can',
    'high high high',
    { chairman: [same('F1', 'F3'), same('F2', 'F3')] },
    'standing duplicate duplicate',
  ],
  ['and can undo a fold', 'low low', { member: [same('F2', 'F1')], chairman: [same('F2', null)] }, 'standing standing'],
  [
    'the graver one counts',
    'high low',
    { chairman: [same('F1', 'F2', { stance: 'dispute', ...other })] },
    'standing duplicate',
  ],
  [
    'also once the other is lowered',
    'high high',
    { chairman: [same('F2', 'F1'), same('F1', null, { severity: 'medium', ...other })] },
    'duplicate standing',
  ],
  [
    'refuting one leaves the other',
    'high high',
    { chairman: [same('F2', 'F1'), same('F1', null, { stance: 'dispute', ...other })] },
    'refuted standing',
  ],
  [
    'both can be refuted',
    'high high',
    {
      chairman: [same('F2', 'F1', { stance: 'dispute', ...other }), same('F1', 'F2', { stance: 'dispute', ...other })],
    },
    'refuted refuted',
  ],
  [
    'itself or an unknown number is no twin',
    'low low',
    { chairman: [same('F1', 'F1'), same('F2', 'F9')] },
    'standing standing',
  ],
  [
    "the user's finding takes none in",
    'high high',
    { accepted: 'F1', chairman: [same('F2', 'F1')] },
    'standing standing',
  ],
];

test.each(RULES)('%s', (_name, severities, { member = [], chairman = [], accepted }, expected) => {
  const review = reviewOf({ 'a.js': '' }, { 'a.js': `${LINES.join('\n')}\n` });
  const claims = severities
    .split(' ')
    .map((severity, at) => claim({ path: 'a.js', line: at + 1, quote: LINES[at], title: `Fault ${at}`, severity }));
  let findings = review
    .raise({ first: claims })
    .map((one) => ({ ...one, triage: { ...one.triage, accepted: one.id === accepted } }));
  for (const [seat, replies] of Object.entries({ member, chairman })) {
    const replied = { seat, byChairman: seat === 'chairman', round: 1, replies };
    findings = foldDuplicates(addReplies(findings, replied, review.checker));
  }
  expect(statuses({ findings })).toBe(expected);
});
