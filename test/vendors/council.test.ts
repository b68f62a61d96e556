import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { council, councilJson } from '../support/cli.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { mockVendors } from './clis.ts';
import { ANSWERS, createChange, review, stageOf } from './review.ts';

async function convene(scripts, args, cwd = createChange().root) {
  const { env, apis, close } = await mockVendors(scripts);
  onTestFinished(close);
  const temporary = tempFolder();
  const result = await councilJson(args, { cwd, env: { ...env, TMPDIR: temporary } });
  expect(readdirSync(temporary)).toEqual([]);
  const stages = Object.fromEntries(Object.entries(apis).map(([name, api]) => [name, api.requests.map(stageOf)]));
  return Object.assign(result, { apis, stages });
}

function configFile(config) {
  const folder = tempFolder();
  writeFiles(folder, { 'config.yaml': JSON.stringify(config) });
  return ['--config', `${folder}/config.yaml`];
}

const REVIEW = ['review this change', '--mode', 'ci', '--uncommitted'];
const ALL = { gemini: review, codex: review, claude: review };
const MEMBER = ['opinion', 'rebuttal'];

test('Gemini, Codex and Claude hold a three-stage council with no configuration', async () => {
  const { exitCode, json, apis, stages } = await convene(ALL, REVIEW);
  expect(stages).toEqual({ gemini: MEMBER, codex: MEMBER, claude: ['synthesis'] });
  expect(exitCode).toBe(1);
  expect(json.findings).toMatchObject([{ status: 'standing', severity: 'critical', path: 'src/users.js', line: 3 }]);
  expect(json.findings[0].sources.map(({ seat }) => seat).toSorted()).toEqual(['codex', 'gemini']);
  expect(JSON.stringify(json)).toContain(ANSWERS.synthesis.summary);
  for (const name of ['gemini', 'codex']) {
    const [first, second] = apis[name].requests;
    expect(first.prompt).toContain('/** @param id as in $name */');
    expect(second.raw).toContain(JSON.stringify(first.prompt));
    expect(json.seats.find((seat) => seat.name === name)).toMatchObject({ model: second.model, usage: { output: 40 } });
  }
});

test('a second ACP agent sits beside Claude, and Codex chairs', async () => {
  const seats = { qwen: { type: 'acp', command: ['qwen', '--acp'] } };
  const config = configFile({ members: ['qwen', 'claude'], chairman: 'codex', seats });
  const { exitCode, json, stages } = await convene({ qwen: review, claude: review, codex: review }, [
    ...REVIEW,
    ...config,
  ]);
  expect(stages).toEqual({ qwen: MEMBER, claude: MEMBER, codex: ['synthesis'] });
  expect(exitCode).toBe(1);
  expect(json.findings[0].sources.map(({ seat }) => seat).toSorted()).toEqual(['claude', 'qwen']);
});

test('members that are refused or never answered give no pass, and each cause', async () => {
  const config = configFile({ members: ['gemini', 'codex', 'claude'], chairman: 'claude', idle_timeout: 10 });
  const faults = { gemini: [{ fault: 'quota' }], codex: [{ fault: 'logged_out' }], claude: [{ fault: 'silent' }] };
  const { exitCode, json, stdout } = await convene(faults, [...REVIEW, ...config]);
  expect([exitCode, json.outcome]).toEqual([3, 'inconclusive']);
  for (const words of ['daily quota', 'codex login', 'idle_timeout']) expect(stdout).toContain(words);
});

test('web search is offered for a web preset only', async () => {
  const searches = ({ apis }) =>
    ['gemini', 'codex'].map((name) => /web_search|web__run/.test(apis[name].requests[0].tools));
  const question = ['Is a recession coming?', '--preset', 'market-regime'];
  expect(searches(await convene(ALL, question, tempFolder()))).toEqual([true, true]);
  expect(searches(await convene(ALL, REVIEW))).toEqual([false, false]);
});

test('doctor finds the tested versions, who pays, and a live answer from each', async () => {
  const ready = [{ answer: '{"summary":"ready"}' }];
  const { env, close } = await mockVendors({ gemini: ready, codex: ready, claude: ready });
  onTestFinished(close);
  const { exitCode, stdout } = await council(['doctor', '--live'], { cwd: createChange().root, env });
  expect(exitCode, stdout).toBe(0);
  for (const payer of ['GEMINI_API_KEY', 'CODEX_API_KEY', 'ANTHROPIC_API_KEY']) expect(stdout).toContain(payer);
});
