import { join } from 'node:path';
import { expect, test } from 'vitest';
import { council, councilJson } from '../../support/cli.ts';
import { docsBlock, docsExample } from '../../support/docs.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedSeats } from '../../support/seats.ts';
import { TOKEN } from '../../support/subject.ts';
import { concern, PLAN, planFolder } from './support.ts';

test('the example of the docs prints JSON Lines and writes Markdown', async () => {
  const repo = createRepo({ 'plan.md': PLAN });
  const reply = { ...JSON.parse(docsBlock('verify.md', 'json')), findings: [concern()] };
  const seats = scriptedSeats({ peer: { verify: reply } }, { peer_review: { provider: 'peer' } });
  const { exitCode, stdout } = await council([...docsExample('verify.md'), ...seats.args], { cwd: repo.root });

  const tags = {
    peer_review_provider: 'peer',
    peer_review_mode: 'unknown',
    peer_review_provider_source_layer: 'project',
  };
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { type: 'finding', id: 'F1', source_layer: 'peer', ...tags },
    { type: 'summary', verdict: 'BLOCKED', total_new_findings: 1, iteration: 1, cleared: reply.searches, ...tags },
  ]);
  expect(exitCode).toBe(1);
  expect(repo.read('plan-review.md')).toMatch(
    /^## BLOCKED · verify[^]*iteration 1[^]*Orders are lost[^]*peer . adversarial peer/,
  );
});

test('an unknown peer is a usage error', async () => {
  const { exitCode, stderr } = await council(['verify', '--file', 'plan.md', '--peer-provider', 'codx'], {
    cwd: planFolder(),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('no seat named "codx"')]);
});

test('a state folder that cannot be written is exit 3, and points to MCP', async () => {
  const cwd = planFolder();
  const env = { COUNCIL_HOME: join(cwd, 'plan.md', 'home') };
  const { exitCode, stderr } = await council(
    ['verify', '--file', 'plan.md', ...scriptedSeats({ peer: {} }).args, '--peer-provider', 'peer'],
    { cwd, env },
  );
  expect([exitCode, stderr]).toEqual([3, expect.stringContaining('council mcp')]);
});

test('--override lets a blocked subject pass, on record', async () => {
  const cwd = planFolder({ 'plan.md': `token = '${TOKEN}'\n` });
  const args = ['verify', '--file', 'plan.md', '--floor-only', '--override', 'A revoked key'];
  expect(await councilJson(args, { cwd })).toMatchObject({
    exitCode: 0,
    json: { outcome: 'pass', computed_outcome: 'fail', override: { reason: 'A revoked key' } },
  });
});

test("an earlier run's untracked report is not reviewed, while a tracked file of such a name is", async () => {
  const repo = createRepo({ 'kept.md': 'Old\n' }).write({ 'kept.md': 'New\n', 'out/review.md': '## PASS\n' });
  const outputs = ['--output', 'out/review.md', '--output', 'kept.md'];
  const { json } = await councilJson(['verify', '--floor-only', ...outputs], { cwd: repo.root });
  expect(json.subject.notes).toEqual([expect.stringContaining("report of council's: out/review.md.")]);
  expect(JSON.stringify(json.coverage)).toContain('kept.md');
  expect(JSON.stringify(json.coverage)).not.toContain('review.md');
});
