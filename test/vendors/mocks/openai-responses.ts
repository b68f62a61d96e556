import { inPieces } from './server.ts';
import { strictObjection } from './strict-schema.ts';

const USAGE = { input_tokens: 100, input_tokens_details: { cached_tokens: 40 }, output_tokens: 20, total_tokens: 120 };

/** OpenAI's Responses API, as Codex calls it. */
export const openaiResponses = {
  path: /\/responses$/,
  // A ChatGPT login asks which back end serves its workspace.
  lookUp: (path, host) =>
    path.endsWith('/accounts/check') && {
      accounts: [
        { id: 'account', workspace_backend_origin: `https://${host}`, account_routing_override: 'NO_CONSTRAINT' },
      ],
    },
  errors: {
    logged_out: [401, 'invalid_api_key', 'Incorrect API key provided.'],
    quota: [429, 'insufficient_quota', 'You exceeded your current quota.'],
    spent_subscription: [429, 'usage_limit_reached', 'The usage limit has been reached.', { resets_at: 4102444800 }],
    rate_limit: [429, 'rate_limit_exceeded', 'Rate limit reached.'],
    model_unknown: [404, 'model_not_found', 'The model does not exist.'],
    model_refused: [
      400,
      'invalid_request_error',
      "The 'x' model is not supported when using Codex with a ChatGPT account.",
    ],
    too_long: [400, 'context_length_exceeded', 'Your input exceeds the context window of this model.'],
    server_error: [500, 'server_error', 'The server had an error.'],
  },
  error: (status, code, message, more) => [status, { error: { type: code, code, message, ...more } }],
  checkSchema: ({ text }) => text?.format && strictObjection(text.format.schema),
  describe: ({ model, input, tools = [] }) => ({
    model,
    prompt: input.findLast(({ role }) => role === 'user')?.content.at(-1).text,
    tools: JSON.stringify([tools, input.filter((item) => item.tools)]),
  }),
  toolFor({ read, write, content = '', run }) {
    const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
    const call = write
      ? `apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${write}\n${lines}\n*** End Patch`)})`
      : `exec_command(${JSON.stringify({ cmd: run ?? `/bin/cat '${read}'` })})`;
    return { name: 'exec', input: `text(await tools.${call})` };
  },
  async *stream({ id, text, tool, isCut, thinking }) {
    yield { type: 'response.created', response: { id: `resp_${id}` } };
    if (thinking) {
      const item = { type: 'reasoning', id: `rs_${id}`, summary: [] };
      yield { type: 'response.output_item.added', item };
      await thinking;
      yield { type: 'response.output_item.done', item };
    }
    if (text) {
      const phase = tool ? 'commentary' : 'final_answer';
      const item = { type: 'message', role: 'assistant', id: `msg_${id}`, content: [], phase };
      yield { type: 'response.output_item.added', item };
      for (const delta of inPieces(text)) yield { type: 'response.output_text.delta', item_id: item.id, delta };
      if (isCut) return;
      yield { type: 'response.output_item.done', item: { ...item, content: [{ type: 'output_text', text }] } };
    }
    if (tool) {
      yield { type: 'response.output_item.done', item: { type: 'custom_tool_call', call_id: `call_${id}`, ...tool } };
    }
    yield { type: 'response.completed', response: { id: `resp_${id}`, usage: USAGE } };
  },
};
