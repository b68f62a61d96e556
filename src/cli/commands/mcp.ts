import type { Command } from 'commander';
import { serve } from '../../mcp/server.ts';
import { trustAsItStands } from '../../mcp/trust.ts';
import { addConfigOptions, addExamples, type ConfigFlags } from '../options.ts';

export function define(command: Command): void {
  addExamples(addConfigOptions(command), [
    'claude mcp add council -- council mcp',
    'codex mcp add council -- council mcp',
    'gemini mcp add council council mcp',
  ]).action(async ({ config, trust }: ConfigFlags) => {
    if (process.stdin.isTTY)
      process.stderr.write('This is a server for an agent to start: see --help. Ctrl-C ends it.\n');
    await serve({ configFile: config, trust: trust && (await trustAsItStands()) });
  });
}
