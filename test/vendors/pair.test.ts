import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { readPair } from '../../src/workflows/pair/store.ts';
import { councilJson } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { acksFor, BLOCK, FLAWED, PASS, SOUND, TASK } from '../workflows/pair/support.ts';
import { mockVendors } from './clis.ts';

function answer(prompt, { findings = [], ...given }) {
  const claims = findings.map((finding) => ({ detail: '', dimension: 'correctness', ...finding }));
  return { answer: JSON.stringify({ ...given, findings: claims, acks: acksFor(prompt) }) };
}

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s implements and %s reviews, from a task to a merged commit', async (impl, review) => {
  const repo = createRepo({ 'council.config.yaml': 'done_when: [git grep -q reduce sum.js]\n' });
  const written = new Set();
  const implement = async ({ prompt }) => {
    const code = prompt.includes('reduce has no first value') ? SOUND : FLAWED;
    const report = { summary: 'I wrote sum.', verdict: 'FINAL', items_done: [1, 2], commit_subject: 'Add sum' };
    if (written.has(code)) return answer(prompt, report);
    written.add(code);
    const { folder } = readPair(await findFolders(repo.root), null).seats.impl.worktree;
    return { write: join(folder, 'sum.js'), content: code };
  };
  const challenge = ({ prompt }) => answer(prompt, prompt.includes(SOUND.trim()) ? PASS : BLOCK);
  const { env, apis, close } = await mockVendors({ [impl]: implement, [review]: challenge });
  onTestFinished(close);
  const pair = (...args) => councilJson(['pair', ...args], { cwd: repo.root, env });

  const { exitCode, json, stdout } = await pair('start', TASK, '--impl', impl, '--trust');
  expect(exitCode, stdout).toBe(0);
  expect(json).toMatchObject({ reviewed_commit: json.head, verification: 'passed', independence: 'cross_vendor' });
  expect(json.verdicts.map(({ verdict }) => verdict)).toEqual(['BLOCK', 'PASS']);
  expect(json.messages.find(({ kind }) => kind === 'challenge').ack).toMatchObject({
    status: 'considered',
    by: 'impl',
  });
  for (const { seat, model } of json.seats) expect(apis[seat].requests.at(-1).model).toBe(model);

  for (const seat of ['impl', 'review']) expect((await pair('done', seat)).exitCode).toBe(0);
  expect(repo.git('show', 'HEAD:sum.js')).toBe(SOUND.trim());
  expect(repo.git('show', `HEAD:${json.review_file}`)).toContain(`PASS on ${json.head}`);
});
