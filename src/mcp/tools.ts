import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { CouncilError } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import { findFolders } from '../config/folders.ts';
import type { ContextOptions } from '../engine/context.ts';
import { Driver } from '../engine/driver.ts';
import { ReviewSession } from '../engine/review/session.ts';
import { readRun } from '../engine/store/store.ts';
import { newsPrinter } from '../report/progress.ts';
import { WORKFLOWS } from '../workflows/registry.ts';
import { compositeOf, pickRun } from '../workflows/stored-runs.ts';
import type { Tool } from '../workflows/tool.ts';
import type { JobControls, Waiter } from './job.ts';
import type { Jobs } from './jobs.ts';
import { reply, USUAL_WAIT_SECONDS } from './reply.ts';
import { viewReview } from './review-view.ts';

/** What the user gave `council mcp`. */
export type ServerSettings = Pick<ContextOptions, 'configFile' | 'trust'>;

const WAIT = {
  wait: z
    .number()
    .min(0)
    .max(3600)
    .describe(`Seconds before a job is returned instead; default ${USUAL_WAIT_SECONDS}`)
    .optional(),
};

const COLLECT = z.strictObject({
  id: z.string().min(1).describe('A job, or a stored run'),
  cancel: z.boolean().describe('Stop the job').optional(),
  skip: z.number().min(0).describe('With a run: findings to pass over').optional(),
  ...WAIT,
});

export function loadTools(): Promise<Tool[]> {
  return Promise.all(WORKFLOWS.map(async ({ load }) => (await load()).workflow.tool));
}

/** Each workflow's tool, whose work is a job, and `collect`. */
export function registerTools(server: McpServer, tools: readonly Tool[], jobs: Jobs, settings: ServerSettings): void {
  for (const tool of tools) {
    const { name, description, input, destructive = false } = tool;
    server.registerTool(
      name,
      { description, inputSchema: input.extend(WAIT), annotations: { destructiveHint: destructive } },
      (given, context) =>
        reply(given, context, (waiter) => jobs.start((job) => callTool(tool, given, settings, job), waiter)),
    );
  }
  server.registerTool(
    'collect',
    {
      description: 'Wait for a job that another tool returned, cancel it, or read a stored run.',
      inputSchema: COLLECT,
      annotations: { destructiveHint: false },
    },
    (input, context) => reply(input, context, (waiter) => collect(input, jobs, waiter)),
  );
}

async function callTool(
  tool: Tool,
  input: Record<string, unknown>,
  settings: ServerSettings,
  job: JobControls,
): Promise<object> {
  const folders = await findFolders();
  const { tell, stop } = newsPrinter({ write: job.tell });
  try {
    const result = await tool.call(input, { options: { ...settings, folders, within: job.lifetime }, tell });
    if (!(result instanceof Driver)) return result;
    job.began(result.id);
    await result.settled().finally(result.subscribe(tell));
    return result instanceof ReviewSession ? viewReview(result.run.state) : await viewRun(folders, result.id);
  } finally {
    stop();
  }
}

async function collect({ id, cancel, skip }: z.output<typeof COLLECT>, jobs: Jobs, waiter: Waiter): Promise<object> {
  const job = jobs.find(id);
  if (cancel) job?.cancel();
  if (job) return job.wait(waiter);
  if (!id.startsWith('job-')) return viewRun(await findFolders(), id, skip);
  throw new CouncilError(
    'There is no such job: a job ends with the server that started it.',
    "Collect by the run's id instead.",
  );
}

async function viewRun(folders: Folders, id: string, skip?: number): Promise<object> {
  const run = pickRun(folders, id);
  const composite = await compositeOf(run);
  if (!composite) return viewReview(readRun(folders, run.id).state, skip);
  return (await composite.report(run.id, { folders, world: realWorld })).json;
}
