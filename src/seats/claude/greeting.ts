import { scratchFolder } from '../../process/scratch.ts';
import { type ModelList, withinStartLimit } from '../stdio/models.ts';
import type { Account } from './account.ts';
import { startClaude } from './process.ts';

/** Of the other tiers that it lists, one costs twice as much and one is too weak to sit unasked. */
const USUAL_TIERS = /opus|sonnet/;

/** Starts Claude only to hear who pays and which models it has. No model is asked. */
export async function greetClaude(account: Account): Promise<{ payer: string; models: ModelList }> {
  const options = { folder: scratchFolder('empty'), access: 'none', model: null, schema: { type: 'object' } } as const;
  const claude = startClaude(account, options, [], () => {});
  const { payer, models } = await withinStartLimit(claude.ready).finally(() => claude.stop());

  const { model } = account.settings;
  const configured = account.env.ANTHROPIC_MODEL ?? (typeof model === 'string' ? model : null);
  const resolved = models.find(({ value }) => value === (configured ?? 'default'))?.resolvedModel ?? configured;
  const named = models.filter(({ value }) => value !== 'default');
  const usual = named.find(({ resolvedModel }) => resolvedModel === resolved)?.value ?? configured ?? [];
  const names = named.map(({ value }) => value);
  const offered = [...new Set([usual, names.filter((name) => USUAL_TIERS.test(name))].flat())];
  const known = models.flatMap(({ value, resolvedModel }) => [value, resolvedModel ?? value]);
  return { payer, models: { offered, known, configured } };
}
