import type { Effort } from '../../config/effort.ts';
import { COMMON_EFFORTS, nearestEffort } from '../../config/effort.ts';
import type { Negotiable } from '../http/negotiate.ts';
import { messagesField } from '../http/reply.ts';
import { type JsonSchema, UNKNOWN_VENDOR } from '../seat.ts';

const PROVIDERS: Record<string, string> = {
  'openrouter.ai': 'openrouter',
  'api.deepseek.com': 'deepseek',
  'api.moonshot.ai': 'moonshot',
  'api.moonshot.cn': 'moonshot',
  'api.openai.com': 'openai',
  'api.anthropic.com': 'anthropic',
  'generativelanguage.googleapis.com': 'google',
};

/** Who runs the API: a known provider by its host or the seat's name. Any other server may serve anyone's model. */
export function providerOf(name: string, host: string): string {
  return PROVIDERS[host] ?? (Object.values(PROVIDERS).includes(name) ? name : UNKNOWN_VENDOR);
}

/** These list only their own few chat models, so one can be picked unasked. */
export function listsOwnModels(provider: string): boolean {
  return provider === 'deepseek' || provider === 'moonshot';
}

/** Who makes a model. OpenRouter's names begin with the maker, except where it picks the model itself. */
export function makerOf(provider: string, model: string | null): string {
  if (provider !== 'openrouter') return provider;
  const maker = /^([^/]+)\//.exec(model ?? '')?.[1] ?? provider;
  return maker === provider ? UNKNOWN_VENDOR : maker.replace('moonshotai', 'moonshot');
}

/** What every request to this provider holds. */
export function fixedFields(provider: string, model: string | null): object {
  // Left alone, OpenRouter may pick a host that ignores the schema, or cut the middle out of a long prompt.
  const routing = { provider: { require_parameters: true }, plugins: [{ id: 'context-compression', enabled: false }] };
  return { model: model ?? undefined, ...(provider === 'openrouter' && routing) };
}

/** What a server may refuse, the least missed first. */
export function negotiableFields(
  provider: string,
  { prompt, schema, effort }: { prompt: string; schema: JsonSchema; effort: Effort | undefined },
): Record<string, Negotiable> {
  const strict = { response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } } };
  const levels = effort ? new Set([effort, nearestEffort(effort, COMMON_EFFORTS)]) : [];
  const withLevel = (level: Effort): object =>
    provider === 'openrouter' ? { reasoning: { effort: level } } : { reasoning_effort: level };
  return {
    stream: {
      namedBy: /stream_options|include_usage|['"`]stream['"`]|streaming (is )?not|(supports?|to) stream/i,
      forms: [{ stream: true, stream_options: { include_usage: true } }, { stream: true }, {}],
    },
    effort: {
      namedBy: /reasoning|effort|\bthink/i,
      forms: [...[...levels].map(withLevel), {}],
      title: 'reasoning effort',
    },
    format: {
      namedBy: /response_format|json[_ ](schema|object|mode)|structured.output/i,
      forms: [...(provider === 'deepseek' ? [] : [strict]), { response_format: { type: 'json_object' } }, {}],
    },
    messages: messagesField(prompt, schema),
  };
}
