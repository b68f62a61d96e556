import type { Effort } from '../../config/effort.ts';
import type { Failure } from '../failure.ts';
import { chatMessages } from '../http/reply.ts';
import { type JsonSchema, UNKNOWN_VENDOR } from '../seat.ts';

/** How firmly a server is asked to keep to the schema. */
export type AnswerFormat = 'json_schema' | 'json_object' | 'text';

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

/** Who makes a model. OpenRouter's names begin with the maker, except where it picks the model itself. */
export function makerOf(provider: string, model: string | null): string {
  if (provider !== 'openrouter') return provider;
  const maker = /^([^/]+)\//.exec(model ?? '')?.[1] ?? provider;
  return maker === provider ? UNKNOWN_VENDOR : maker.replace('moonshotai', 'moonshot');
}

/** The formats to try, firmest first. */
export function formatsOf(provider: string): AnswerFormat[] {
  return provider === 'deepseek' ? ['json_object', 'text'] : ['json_schema', 'json_object', 'text'];
}

export function refusesFormat({ detail }: Failure): boolean {
  return /response_format|json[_ ](schema|object|mode)|structured.output|requested parameters/i.test(detail);
}

export function completionRequest(
  provider: string,
  {
    model,
    effort,
    prompt,
    schema,
    format,
  }: { model: string | null; effort?: Effort; prompt: string; schema: JsonSchema; format: AnswerFormat },
): Record<string, unknown> {
  const formats = {
    json_schema: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
    json_object: { type: 'json_object' },
    text: undefined,
  };
  // Left alone, OpenRouter may pick a host that ignores the schema, or cut the middle out of a long prompt.
  const routing = { provider: { require_parameters: true }, plugins: [{ id: 'context-compression', enabled: false }] };
  return {
    model: model ?? undefined,
    messages: chatMessages(prompt, schema),
    stream: true,
    stream_options: { include_usage: true },
    response_format: formats[format],
    ...(provider === 'openrouter' ? { ...routing, reasoning: effort && { effort } } : { reasoning_effort: effort }),
  };
}
