import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { councilJson } from '../support/cli.ts';
import { APPLIED, bounce, DOUBLE, PASS, packet, planOf, RIGHT, WRONG } from '../support/phase.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { mockVendors } from './clis.ts';

const CHECK = 'node --check src/add.js';
const says = (answer) => ({ answer: JSON.stringify(answer) });

const built = (more) =>
  says({
    ...packet(),
    verification: [],
    acceptance_results: [],
    known_gaps: [],
    shared_gate_status: 'green',
    patch_dispositions: [],
    ...more,
  });
const judged = (more) =>
  says({ carryforwards: [], cleared_carryforwards: [], next_action: null, next_phase: null, ...more });

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s builds and %s reviews two phases, with a bounce, a fix and a carryforward', async (builder, reviewer) => {
  const state = tempFolder();
  const inWorktree = (path) => {
    const worktrees = join(state, 'repositories', readdirSync(join(state, 'repositories'))[0], 'worktrees');
    return join(
      worktrees,
      readdirSync(worktrees).find((name) => name.endsWith('-phase')),
      path,
    );
  };
  const verification = [{ command: CHECK, result: 'passed' }];
  const patch_dispositions = [{ ...APPLIED.patch_dispositions[0], rebuttal: null, file: null, line: null }];
  const building = [
    () => ({ write: inWorktree('src/add.js'), content: WRONG }),
    () => ({ run: CHECK }),
    () => built({ verification }),
    () => ({ read: inWorktree('src/add.js') }),
    () => ({ write: inWorktree('src/add.js'), content: RIGHT }),
    () => built({ verification, patch_dispositions }),
    () => ({ write: inWorktree('src/double.js'), content: DOUBLE }),
    () => built({ files_touched: ['src/double.js'] }),
  ];
  const reviewing = [
    judged(bounce()),
    judged({ ...PASS, verdict: 'CONDITIONAL_PASS', carryforwards: ['Strings are joined, not added.'] }),
    judged({ ...PASS, cleared_carryforwards: ['C1'] }),
  ];
  const { env, apis, close } = await mockVendors({ [builder]: () => building.shift()(), [reviewer]: reviewing });
  onTestFinished(close);
  const repo = createRepo({ 'PLAN.md': planOf(CHECK), 'package.json': '{"type":"module"}' });
  const at = { cwd: repo.root, env: { ...env, COUNCIL_HOME: state } };

  const seats = ['--builder', builder, '--reviewer', reviewer];
  const { exitCode, json } = await councilJson(['phase', 'run', '--plan', 'PLAN.md', '--trust', ...seats], at);
  expect(json.decisions.map(({ decision, decided_by }) => [decision, decided_by])).toEqual(
    ['PATCH_REQUIRED', 'CONDITIONAL_PASS', 'PASS'].map((decision) => [decision, 'reviewer']),
  );
  expect([exitCode, json.status, json.carryforwards]).toEqual([0, 'complete', []]);
  for (const api of Object.values(apis)) expect(api.requests.at(-1).raw).toContain('C1: Strings are joined');
  expect(repo.git('status', '--porcelain')).toBe('');

  await councilJson(['phase', 'close', '--apply'], at);
  expect([repo.read('src/add.js'), repo.read('src/double.js')]).toEqual([RIGHT, DOUBLE]);
});
