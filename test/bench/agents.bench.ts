// Hook and MCP round trips, with seats that answer at once: so all of the time is council's own.
import { council } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { bareNode, instantSeats, ratioRow, realSource, timeInTurn } from '../support/timing.ts';

export async function measure() {
  const settings = instantSeats({ default: { ...opinion(), verdict: 'PASS' } }, { rail: { primary: 'a', peer: 'b' } });
  const clean = createRepo();
  const sizes = { '5 KB': 5000, '1.9 MB': 1_750_000 };
  const hook = async (repo, host, session, env) => {
    const input = JSON.stringify({ session_id: session });
    const { exitCode, stdout, stderr } = await council(['hook', 'run', host, ...settings], {
      cwd: repo.root,
      input,
      env,
    });
    if (exitCode !== 0 || /WARNING|"block"/.test(stdout + stderr)) throw new Error(stdout + stderr);
  };
  const tasks = {
    node: bareNode,
    'hook inside a seat': () => hook(clean, 'claude', 'seat', { COUNCIL_SEAT: '1' }),
    'stop hook, no change': () => hook(clean, 'claude', 'clean'),
    'MCP: start, list the tools, end': async () => {
      const { client } = await connectMcp(clean.root, settings);
      await client.listTools();
      await client.close();
    },
  };
  const clients = [];
  for (const [size, bytes] of Object.entries(sizes)) {
    const repo = createRepo().write(realSource(bytes));
    const { client, call } = await connectMcp(repo.root, settings);
    clients.push(client);
    const convene = async (round) => {
      const result = await call('convene', { request: `Review this, take ${round}.`, change: 'staged', wait: 55 });
      if (result.outcome !== 'pass') throw new Error(JSON.stringify(result));
    };
    Object.assign(tasks, {
      [`stop hook, new change, ${size}`]: (round) => {
        repo.write({ 'round.js': `export const round = ${round};\n` }).git('add', '-A');
        return hook(repo, 'claude', 'work');
      },
      [`stop hook, the same again, ${size}`]: () => hook(repo, 'claude', 'work'),
      [`git hook, reviewed already, ${size}`]: () => hook(repo, 'git', ''),
      [`MCP: a council, ${size}`]: convene,
      [`MCP: a reused council, ${size}`]: convene,
    });
  }
  try {
    const { node, ...times } = await timeInTurn(tasks, 5);
    return Object.entries(times).map(([what, ms]) => ratioRow(what, ms, ['bare Node', node]));
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
}
