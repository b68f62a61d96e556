import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waiveFromResult } from '../../src/cli/commands/waive/from.ts';
import { parseWaivers } from '../../src/findings/waivers/file.ts';
import { applyWaivers } from '../../src/findings/waivers/waivers.ts';
import { chainPaths } from '../../src/record/audit/chain.ts';
import { triageStored } from '../../src/workflows/triage.ts';
import { council, councilJson } from '../support/cli.ts';
import { holdCouncil } from '../support/council.ts';
import { emptyFolders } from '../support/record.ts';
import { createRepo } from '../support/repo.ts';
import { changedRepo, reviewed } from '../support/reviewed.ts';
import { opinion } from '../support/seats.ts';

const change = await changedRepo();
const { state } = (await reviewed(change)).run;
const here = { cwd: change.repo.root };

test("a run's result dismisses its finding in a clone that has no record", async () => {
  const clone = createRepo();
  const file = join(clone.root, 'result.json');
  const shown = await council(['show', state.id.slice(0, 5), '--output', file], here);
  expect(shown).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^FAIL/) });
  writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);

  const waived = await councilJson(['waive', 'f1', '--from', file, '--reason', 'Numeric'], { cwd: clone.root });
  expect(waived.json).toMatchObject({ run: state.id, waived: [{ id: 'F1' }] });
  const waivers = parseWaivers(clone.read('.council/waivers.yaml'));
  expect(applyWaivers(state.findings, waivers, change.subject)[0].status).toBe('waived');

  await expect(waiveFromResult(emptyFolders(), file, ['F1', 'F7'], 'Why')).rejects.toThrow('has no finding F7');
  for (const [text, message] of [
    ['', "as a council's result"],
    ['{"format":1}', 'findings|run'],
    ['{"format":2}', 'newer'],
  ]) {
    writeFileSync(file, text);
    await expect(waiveFromResult(emptyFolders(), file, ['F1'], 'Why')).rejects.toThrow(new RegExp(message));
  }
});

test('one unknown finding refuses them all', async () => {
  const intents = ['F1', 'F9'].map((finding) => ({ type: 'dismiss', finding, reason: 'Why' }));
  await expect(triageStored(change.folders, null, intents)).rejects.toThrow('no finding F9');
  expect(existsSync(join(change.repo.root, '.council'))).toBe(false);
});

test("the user's word reaches the list of runs and the audit chain, which outlasts pruning", async () => {
  expect((await council(['waive', 'F1', '--reason', 'Numeric'], here)).stdout).toContain(`Run ${state.id} is now PASS`);
  const overridden = await councilJson(['override', '--outcome', 'fail', '--reason', 'Frozen'], here);
  expect(overridden.json).toMatchObject({ run: state.id, outcome: 'fail', computed_outcome: 'pass' });
  expect((await council(['runs'], here)).stdout).toMatch(
    new RegExp(`${state.id} .*code-review +finished +FAIL \\(override\\)`),
  );
  expect((await councilJson(['runs', 'prune', '--keep', '0'], here)).json.removed).toEqual([state.id]);
  expect((await council(['audit', 'search', 'FROZEN'], here)).stdout).toMatch(/^3\..*override.*\n.*pass → fail$/);
  expect((await council(['audit', 'seats'], here)).stdout).toMatch(/codex +1 +2 +2 +0 +0 +1 .*3.5k/);

  const { chain } = chainPaths(change.folders);
  writeFileSync(chain, readFileSync(chain, 'utf8').replace('Frozen', 'Thawed'));
  const verified = await council(['audit', 'verify'], here);
  expect(verified).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('record 3 was edited') });
});

test('a bare resume answers for no run that has passed, or whose files have changed', async () => {
  const member = { opinion: opinion() };
  const { repo, councils, state } = await holdCouncil({ gemini: member, codex: member, claude: {} });
  await councils.close();
  const resume = (...args) => council(['resume', ...args], { cwd: repo.root });
  const refusal = (words) => ({ exitCode: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect(await resume()).toMatchObject(refusal('nothing to resume'));

  repo.write({ 'src/new.js': 'eval(input);\n' });
  expect(await resume()).toMatchObject(refusal('src/new.js has changed since'));
  expect(await resume(state.id)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('as they were') });
});
