import type { CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import { findFolders } from '../config/folders.ts';
import type { Call, Settings } from './call.ts';
import { COLLECT, CONVENE, type CollectInput, PAIR, PHASE, VERIFY } from './inputs.ts';
import type { Waiter } from './job.ts';
import type { Jobs } from './jobs.ts';
import { reply } from './reply.ts';

const ONE_SUBJECT = 'Give at most one of change, base, commit, files, text';
const DESCRIPTIONS = {
  convene: `Convene a council: several models review a change, plan or question, and code checks their evidence. Takes minutes and spends the user's quota. ${ONE_SUBJECT}; a code review defaults to the branch.`,
  verify: `Have one model of another vendor try to fault your document or change. ${ONE_SUBJECT}; default: the branch.`,
  phase:
    'Build a written plan one reviewed phase at a time: init, then for each phase begin, do the work, submit. On HOLD, stop and tell the user.',
  pair: 'Set an implementer and a reviewer to work on a task in their own worktrees (start), follow and message them. done merges passed work into the branch: ask the user first.',
  collect: 'Wait for a job that another tool returned, cancel it, or read a stored review.',
};

/** Each tool's code loads on its first call, since most of an agent's sessions make none. */
export function registerTools(server: McpServer, jobs: Jobs, settings: Settings): void {
  const asJob =
    <T extends { wait?: number }>(load: () => Promise<(input: T, call: Call) => Promise<object>>) =>
    (input: T, context: ServerContext): Promise<CallToolResult> =>
      reply(input, context, (waiter) =>
        jobs.start(async (watch) => {
          const [work, folders] = await Promise.all([load(), findFolders()]);
          return work(input, { ...watch, options: { ...settings, folders } });
        }, waiter),
      );
  const annotations = { destructiveHint: false };

  server.registerTool(
    'convene',
    { description: DESCRIPTIONS.convene, inputSchema: CONVENE, annotations },
    asJob(async () => (await import('./reviews.ts')).convene),
  );
  server.registerTool(
    'verify',
    { description: DESCRIPTIONS.verify, inputSchema: VERIFY, annotations },
    asJob(async () => (await import('./reviews.ts')).verify),
  );
  server.registerTool(
    'phase',
    { description: DESCRIPTIONS.phase, inputSchema: PHASE, annotations },
    asJob(async () => (await import('./phase.ts')).takePhaseStep),
  );
  server.registerTool(
    'pair',
    { description: DESCRIPTIONS.pair, inputSchema: PAIR },
    asJob(async () => (await import('./pair.ts')).takePairStep),
  );
  server.registerTool(
    'collect',
    { description: DESCRIPTIONS.collect, inputSchema: COLLECT, annotations },
    (input, context) => reply(input, context, (waiter) => collect(input, jobs, waiter)),
  );
}

async function collect({ id, cancel, skip }: CollectInput, jobs: Jobs, waiter: Waiter): Promise<object> {
  const job = jobs.find(id);
  if (!job) return (await import('./reviews.ts')).readStoredReview(await findFolders(), id, skip);
  if (cancel) job.cancel();
  return job.wait(waiter);
}
