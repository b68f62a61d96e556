import * as z from 'zod';
import { EFFORTS, type Effort, nearestEffort } from '../../config/effort.ts';
import type { ModelList } from '../stdio/models.ts';
import type { Rpc } from '../stdio/rpc.ts';
import type { CodexServer } from './server.ts';

const modelSchema = z.object({
  model: z.string(),
  hidden: z.boolean(),
  isDefault: z.boolean(),
  supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })),
});
const pageSchema = z.object({ data: z.array(modelSchema), nextCursor: z.string().nullish() });

export async function listCodexModels({ rpc, ready }: CodexServer): Promise<ModelList> {
  const { model: configured, account } = await ready;
  // Whatever the provider, Codex lists OpenAI's models.
  if (account === null) return { offered: [], known: [] };
  const models = await readModels(rpc);
  const usual = configured ?? models.find(({ isDefault }) => isDefault)?.model ?? [];
  const shown = models.filter(({ hidden }) => !hidden).map(({ model }) => model);
  const known = models.map(({ model }) => model);
  return { offered: [...new Set([usual, shown].flat())], known, configured, isComplete: account === 'chatgpt' };
}

/** The API refuses a level that the model lacks. */
export async function effortFor(rpc: Rpc, model: string | null, effort: Effort): Promise<Effort> {
  const listed = (await readModels(rpc).catch(() => [])).find((one) => (model ? one.model === model : one.isDefault));
  const [least, ...more] = EFFORTS.filter((level) =>
    listed?.supportedReasoningEfforts.some(({ reasoningEffort }) => reasoningEffort === level),
  );
  return least ? nearestEffort(effort, [least, ...more]) : effort;
}

async function readModels(rpc: Rpc, cursor?: string): Promise<z.infer<typeof modelSchema>[]> {
  const { data, nextCursor } = await rpc.request('model/list', { includeHidden: true, cursor }, pageSchema);
  return nextCursor ? [...data, ...(await readModels(rpc, nextCursor))] : data;
}
