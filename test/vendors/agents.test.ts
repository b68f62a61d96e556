// Council called by the real agents, as a hook and as an MCP server.
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { BLOCK, BOUND, PASS, source } from '../hooks/support.ts';
import { BUILT_COMMAND, council } from '../support/cli.ts';
import { changedRepo, injection, QUERY } from '../support/council.ts';
import { createRepo } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { mockVendors } from './clis.ts';

const DONE = { answer: 'I am done.' };
const HEADLESS = {
  claude: ['-p', 'List the users.', '--permission-mode', 'acceptEdits'],
  gemini: ['-p', 'List the users.', '-m', 'gemini-2.5-pro', '--approval-mode', 'auto_edit'],
  codex: ['exec', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', 'List the users.'],
};

async function runAgent(agent, script, cwd, args = []) {
  const { env, apis, close } = await mockVendors({ [agent]: script });
  onTestFinished(close);
  const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  await execa(agent, [...HEADLESS[agent], ...args], {
    cwd,
    env: { ...env, ...quiet },
    stdin: 'ignore',
    timeout: 100_000,
  });
  return apis[agent].requests;
}

async function hookedRepo(agent, rail) {
  const seats = scriptedSeats({ first: { rail } }, { rail: { primary: 'first' } });
  const repo = createRepo();
  await council(['hook', 'install', agent, ...seats.args], { cwd: repo.root });
  return { repo: repo.commit(), seats, file: join(repo.root, 'src/db.js') };
}

test.each(['claude', 'gemini'])(
  '%s is stopped on a blocking finding, and let through once it is fixed',
  async (agent) => {
    const { repo, seats, file } = await hookedRepo(agent, [BLOCK, PASS]);
    const write = (query) => ({ write: file, content: source(query)['src/db.js'] });
    const requests = await runAgent(agent, [write(QUERY), DONE, write(BOUND), DONE], repo.root);
    expect(requests.map(({ raw }) => raw.includes('SQL injection through id'))).toEqual([false, false, true, true]);
    expect(seats.calls('first').map(({ prompt }) => prompt.includes(BOUND))).toEqual([false, true]);
  },
);

test.each(['claude', 'gemini', 'codex'])('%s, fixing nothing, is stopped three times on one review', async (agent) => {
  const { repo, seats } = await hookedRepo(agent, BLOCK);
  repo.write(source());
  const trust = agent === 'codex' ? ['-c', `projects={${JSON.stringify(repo.root)}={trust_level="trusted"}}`] : [];
  const requests = await runAgent(agent, [DONE], repo.root, trust);
  expect(requests.map(({ raw }) => raw.includes('SQL injection through id'))).toEqual([false, true, true, true]);
  expect(seats.calls('first')).toHaveLength(1);
});

test('Claude convenes a council through the MCP server', async () => {
  const seats = scriptedSeats({ one: { opinion: opinion([injection()], { security: 20 }) }, chair: {} });
  const mcpServers = { council: { command: process.execPath, args: [BUILT_COMMAND, 'mcp', ...seats.args] } };
  const script = [{ tool: { name: 'mcp__council__convene', input: { change: 'branch' } } }, DONE];
  const args = ['--mcp-config', JSON.stringify({ mcpServers }), '--allowedTools', 'mcp__council'];
  const [, answered] = await runAgent('claude', script, changedRepo().root, args);
  expect(answered.raw).toContain('SQL injection through id');
  expect(answered.raw).toContain(String.raw`\"outcome\":\"fail\"`);
});
