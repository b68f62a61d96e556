import { expect, test } from 'vitest';
import { verdictRows } from '../../components/run/verdict.ts';
import { viewReview } from '../../src/mcp/review-view.ts';
import { renderFarewell } from '../../src/report/farewell.ts';
import { renderReport } from '../../src/report/render.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { changedRepo, holdCouncil, injection } from '../support/council.ts';
import { opinion } from '../support/seats.ts';

const hold = (files, findings = [], options = {}) => {
  const member = { opinion: opinion(findings) };
  return holdCouncil({ gemini: member, codex: member, claude: {} }, { repo: changedRepo().commit(files), ...options });
};
const headlines = ({ run }) => [
  ...['text', 'markdown'].map((format) => renderReport(format, run).split('\n')[0]),
  renderFarewell(run.state).split('\n')[0],
  verdictRows(run.state, 200)[0]
    .map(({ text }) => text)
    .join(''),
];

test('a pass with unread text says so in every headline, with lock files last', async () => {
  const files = { 'Cargo.lock': 'a = 1\n', 'app.js.map': '{}\n', notes: 'x\n', 'logo.png': '\0PNG' };
  const { session, state } = await hold(files, [], { flags: { exclude: ['notes'] } });
  for (const line of [...headlines(session), viewReview(state).reasons[0]])
    expect(line.replaceAll('\\', '')).toContain('3 files not read (app.js.map, notes, …)');
});

test('a fail keeps to its reason until it is overridden', async () => {
  const { session } = await hold({ 'app.min.js': 'run();\n' }, [injection()]);
  expect(headlines(session).join()).not.toContain('not read');
  await session.send({ type: 'override', outcome: 'pass', reason: 'Hotfix.' });
  for (const line of headlines(session)) expect(line).toContain('1 file not read');
});

test('a binary is no text', async () => {
  const { state } = await hold({ 'logo.png': '\0PNG' });
  expect(resultOf(state)).toMatchObject({ outcome: 'pass', caveat: null });
});
