import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BUILT_COMMAND } from './cli.ts';

/** The official client on the built server. `call` gives a tool's parsed result, or `{ error }`. */
export async function connectMcp(cwd, args = [], program = BUILT_COMMAND) {
  const client = new Client({ name: 'test', version: '1' });
  const command = { command: process.execPath, args: [program, 'mcp', ...args] };
  const transport = new StdioClientTransport({ ...command, cwd, env: { ...process.env } });
  await client.connect(transport);
  const call = async (name, input, options) => {
    const { isError, content } = await client.callTool({ name, arguments: input }, options);
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
  return { client, call };
}
