// Runs the scripts of action.yml and of the GitLab example as their runners would. The runners themselves are not here.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { TESTED_VERSIONS } from '../../src/seats/catalogue.ts';
import { actionsJob } from '../support/actions.ts';
import { TOKEN } from '../support/code-host.ts';
import { mockGitHub } from '../support/github.ts';
import { mockGitLab } from '../support/gitlab.ts';
import { BASH, faultyBranch, freshClone, ROOT, withNpm } from './support.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const action = parse(read('action.yml'));
const [build, review, post] = action.runs.steps.filter(({ name }) => !name.includes('sandbox'));
const actionPath = freshClone();
const bash = (script) => ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script];

beforeAll(() => withNpm(BASH, bash(build.run), { cwd: actionPath }));

async function runAction(repo, given) {
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default ?? '']);
  const inputs = { ...Object.fromEntries(defaults), token: TOKEN, ...given };
  const mock = await mockGitHub(repo);
  const job = actionsJob();
  const [first, second] = [job.step(), job.step()];
  const evaluate = (expression) => {
    const [, name, operator, text] = /^\$\{\{ inputs\.([\w-]+)(?: ([=!])= '(\w+)')? \}\}$/.exec(expression) ?? [];
    if (!name) return first.outputs()[/steps\.review\.outputs\.(\w+)/.exec(expression)[1]];
    return operator ? String((inputs[name] === text) === (operator === '=')) : inputs[name];
  };
  const runStep = ({ run, env }, step) => {
    const own = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, evaluate(value)]));
    const runner = { ...mock.env, GITHUB_TOKEN: '', GITHUB_BASE_REF: 'main', GITHUB_ACTION_PATH: actionPath };
    return execa(BASH, bash(run), { cwd: repo.root, env: { ...runner, ...step.env, ...own }, reject: false });
  };
  const { exitCode } = await runStep(review, first);
  if (first.outputs().run) await runStep(post, second);
  return { exitCode, outputs: first.outputs(), comments: mock.comments, inline: mock.inline };
}

test('the action fails a faulty change, posts, and gives every output that it declares', async () => {
  const { repo, seats } = faultyBranch();
  const { exitCode, outputs, inline } = await runAction(repo, { config: seats.file });
  expect([exitCode, outputs.outcome, inline.length]).toEqual([1, 'fail', 1]);
  expect(Object.keys(outputs).sort()).toEqual(Object.keys(action.outputs).sort());
  expect(readdirSync(outputs.reports)).toEqual(['council.sarif', 'junit.xml', 'result.json', 'review.md']);
});

test('a soft rollout keeps the true outcome, and still fails on a mistake in the setup', async () => {
  const { repo, seats } = faultyBranch();
  const soft = { config: seats.file, block: 'false' };
  expect(await runAction(repo, soft)).toMatchObject({ exitCode: 0, outputs: { outcome: 'fail' } });
  expect(await runAction(repo, { ...soft, preset: 'no-such-preset' })).toMatchObject({ exitCode: 2, comments: [] });
});

test('with no seat, as for a fork, the change is not reviewed until it is overridden', async () => {
  const { repo } = faultyBranch();
  expect(await runAction(repo, {})).toMatchObject({ exitCode: 3, outputs: { outcome: 'inconclusive' } });
  const { exitCode, comments } = await runAction(repo, { override: '--read; "by" $(hand)' });
  expect(exitCode).toBe(0);
  expect(comments[0].body.replaceAll('\\', '')).toContain('--read; "by" $(hand)');
});

test("GitLab's job writes the reports that it declares, obeys the label, and posts", async () => {
  const { script, after_script, artifacts } = parse(read('examples/gitlab.yml')).council;
  symlinkSync(join(actionPath, 'dist/council.js'), join(process.env.PATH, 'council'));
  const run = async (labels) => {
    const { repo } = faultyBranch();
    const env = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', CI_MERGE_REQUEST_LABELS: labels };
    const { exitCode } = await execa('sh', ['-ec', script.join('\n')], { cwd: repo.root, env, reject: false });
    expect(JSON.parse(repo.read(artifacts.reports.codequality))).toMatchObject([{ check_name: 'run/not-reviewed' }]);
    expect(repo.read(artifacts.reports.junit)).toContain('<error ');
    const mock = await mockGitLab(repo);
    await execa('sh', ['-ec', after_script.join('\n')], {
      cwd: repo.root,
      env: { ...mock.env, CI_MERGE_REQUEST_IID: '7' },
    });
    expect(mock.comments).toMatchObject([{ body: expect.stringContaining(exitCode ? 'INCONCLUSIVE' : 'PASS') }]);
    return exitCode;
  };
  expect([await run('bug,no-council:override'), await run('bug,council:override')]).toEqual([3, 0]);
});

test.each([
  ['1', 'installs\nkey'],
  ['2', ''],
])("GitLab's job, for a change from project %s to project 1, has seats and keys: %j", async (source, expected) => {
  const [, seats] = parse(read('examples/gitlab.yml')).council.before_script;
  const env = { CI_MERGE_REQUEST_SOURCE_PROJECT_ID: source, CI_MERGE_REQUEST_PROJECT_ID: '1', CODEX_API_KEY: 'key' };
  const { stdout } = await execa('sh', ['-ec', `npm() { echo installs; }\n${seats}\necho "$CODEX_API_KEY"`], { env });
  expect(stdout).toBe(expected);
});

test.each(['github', 'gitlab'])('the %s example installs the tested versions of the seats', (name) => {
  for (const version of Object.values(TESTED_VERSIONS)) expect(read(`examples/${name}.yml`)).toContain(`@${version}`);
});

test("the GitHub example uploads the action's JSON result, also when the gate fails", () => {
  const { steps } = parse(read('examples/github.yml')).jobs.review;
  const { id } = steps.find(({ uses }) => uses === 'OWNER/council@COMMIT');
  expect(steps.at(-1)).toMatchObject({
    if: expect.stringContaining('!cancelled()'),
    with: { path: `\${{ steps.${id}.outputs.reports }}/result.json` },
  });
});
