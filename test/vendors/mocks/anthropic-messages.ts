import { inPieces } from './server.ts';
import { fitted, rootObjection } from './strict-schema.ts';

const USAGE = { input_tokens: 60, cache_read_input_tokens: 40, cache_creation_input_tokens: 0, output_tokens: 20 };
const ANSWER_TOOL = 'StructuredOutput';
const SPENT_SUBSCRIPTION = {
  'anthropic-ratelimit-unified-status': 'rejected',
  'anthropic-ratelimit-unified-reset': '4102444800',
  'anthropic-ratelimit-unified-representative-claim': 'five_hour',
};

/** Anthropic's Messages API, as Claude Code calls it. */
export const anthropicMessages = {
  path: /^\/v1\/messages$/,
  errors: {
    logged_out: [401, 'authentication_error', 'invalid x-api-key'],
    quota: [400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'],
    spent_subscription: [429, 'rate_limit_error', 'Rate limited.', SPENT_SUBSCRIPTION],
    rate_limit: [429, 'rate_limit_error', 'Rate limited.'],
    model_unknown: [404, 'not_found_error', 'model: unknown'],
    too_long: [400, 'invalid_request_error', 'prompt is too long: 300000 tokens > 200000 maximum'],
    server_error: [500, 'api_error', 'Internal server error.'],
  },
  error: (status, type, message, headers) => [status, { type: 'error', error: { type, message } }, headers],
  checkSchema: ({ tools = [] }) =>
    tools.map(({ input_schema }) => input_schema && rootObjection(input_schema)).find(Boolean),
  describe({ model, messages, tools = [] }) {
    const said = messages.filter(({ role }) => role === 'user').flatMap(({ content }) => content);
    const texts = said.map((block) => block.text ?? block).filter((text) => typeof text === 'string');
    const schema = tools.find(({ name }) => name === ANSWER_TOOL)?.input_schema;
    return { model, schema, prompt: texts.at(-1), tools: tools.map(({ name }) => name).join(' ') };
  },
  toolFor({ read, write, content = '', run }) {
    if (read) return { name: 'Read', input: { file_path: read } };
    return write ? { name: 'Write', input: { file_path: write, content } } : { name: 'Bash', input: { command: run } };
  },
  *stream({ id, text, tool, isCut }, { model, schema }) {
    const isStructured = !tool && text.startsWith('{') && schema;
    const json = isStructured && !isCut ? JSON.stringify(fitted(JSON.parse(text), schema)) : text;
    const blocks = [
      text && (isStructured ? toolBlock(id, ANSWER_TOOL, json) : textBlock(text)),
      tool && toolBlock(id, tool.name, JSON.stringify(tool.input)),
    ].filter(Boolean);
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage: USAGE };
    yield { type: 'message_start', message };
    for (const [index, { start, deltas }] of blocks.entries()) {
      yield { type: 'content_block_start', index, content_block: start };
      for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
      if (isCut) return;
      yield { type: 'content_block_stop', index };
    }
    yield {
      type: 'message_delta',
      delta: { stop_reason: tool || isStructured ? 'tool_use' : 'end_turn' },
      usage: USAGE,
    };
    yield { type: 'message_stop' };
  },
};

function textBlock(text) {
  const deltas = inPieces(text).map((piece) => ({ type: 'text_delta', text: piece }));
  return { start: { type: 'text', text: '' }, deltas };
}

function toolBlock(id, name, json) {
  const deltas = inPieces(json).map((piece) => ({ type: 'input_json_delta', partial_json: piece }));
  return { start: { type: 'tool_use', id: `toolu_${id}`, name, input: {} }, deltas };
}
