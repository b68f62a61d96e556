import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { oneLine } from '../common/text.ts';
import { SHUTDOWN_LIMIT_MS } from '../process/shutdown.ts';
import { Jobs } from './jobs.ts';
import type { ServerSettings } from './tools.ts';
import { loadTools, registerTools } from './tools.ts';

const INSTRUCTIONS =
  'Independent review by other models. A result with status "running" is no verdict: call collect until there is one. "inconclusive" means not reviewed, never a pass. Only the user can waive, override, grant trust or lift a HOLD.';

/** Serves on standard input and output until the host hangs up, which interrupts every job. */
export async function serve(settings: ServerSettings): Promise<void> {
  const jobs = new Jobs();
  const tools = await loadTools();
  const createServer = (): McpServer => {
    const server = new McpServer({ name: 'council', version }, { instructions: INSTRUCTIONS });
    registerTools(server, tools, jobs, settings);
    return server;
  };
  await new Promise<void>((resolve) => {
    // serveStdio takes `onclose` for itself.
    class Transport extends StdioServerTransport {
      override close(): Promise<void> {
        return super.close().finally(resolve);
      }
    }
    const onerror = (error: Error): void => void process.stderr.write(`council mcp: ${oneLine(error.message, 300)}\n`);
    serveStdio(createServer, { transport: new Transport(), onerror });
  });
  jobs.cancelAll();
  process.stdin.destroy();
  // Nobody is left to end this process if a job will not stop. The exit handlers end every child.
  setTimeout(() => process.exit(), SHUTDOWN_LIMIT_MS).unref();
}
