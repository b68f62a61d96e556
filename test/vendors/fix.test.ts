import { expect, onTestFinished, test } from 'vitest';
import { council, councilJson } from '../support/cli.ts';
import { opinion } from '../support/seats.ts';
import { mockVendors } from './clis.ts';
import { ANSWERS, createChange, review } from './review.ts';

const FIXED = "export function find(db, id) {\n  return db.query('SELECT * FROM users WHERE id = ?', [id]);\n}\n";

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s repairs a finding in uncommitted code, and %s reviews it', async (builder, reviewer) => {
  const steps = [
    { read: 'src/users.js' },
    { write: 'src/users.js', content: FIXED },
    { answer: JSON.stringify({ ...ANSWERS.rebuttal, responses: [] }) },
  ];
  const play = (request) => {
    if (request.raw.includes('You are a builder.')) return steps.shift();
    const seesFix = request.prompt.includes("id = ?', [id]") && request.prompt.startsWith('You are a member');
    return seesFix ? { answer: JSON.stringify({ ...ANSWERS.opinion, ...opinion() }) } : review(request);
  };
  const { env, close } = await mockVendors({ claude: play, codex: play });
  onTestFinished(close);
  const repo = createChange();
  const options = { cwd: repo.root, env };
  const first = await councilJson(['--uncommitted', '--members', reviewer, '--chairman', reviewer], options);
  expect(first.json.outcome).toBe('fail');

  const { json } = await councilJson(['fix', '--builder', builder], options);
  expect(json.review).toMatchObject({ outcome: 'pass', findings: [{ id: 'F1', status: 'fixed' }] });
  expect(json.review.seats.map(({ name }) => name)).toEqual([reviewer, `${reviewer}#2`]);
  expect(repo.read('src/users.js')).not.toBe(FIXED);
  await council(['fix', '--apply'], options);
  expect(repo.read('src/users.js')).toBe(FIXED);
});
