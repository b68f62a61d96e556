import { inPieces } from './server.ts';

const USAGE = { promptTokenCount: 100, cachedContentTokenCount: 40, candidatesTokenCount: 20, totalTokenCount: 120 };
const DAILY_QUOTA = {
  '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
  violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
};
const INDIVIDUAL = {
  reasonCode: 'UNSUPPORTED_CLIENT',
  reasonMessage: 'This client is no longer supported for Gemini Code Assist for individuals.',
  tierId: 'free-tier',
};
const NO_ALLOWANCE =
  'You exceeded your current quota, please check your plan and billing details.\n* Quota exceeded for metric: generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: 0, model: pro\nPlease retry in 59.9s.';

/** Google's generateContent API, as Gemini CLI and Qwen Code call it. */
export const geminiContent = {
  path: /:(streamG|g)enerateContent$/,
  // A Google login asks which tier serves its account.
  lookUp: (path) =>
    path.endsWith(':loadCodeAssist') && { currentTier: { id: 'free-tier' }, ineligibleTiers: [INDIVIDUAL] },
  errors: {
    logged_out: [401, 'UNAUTHENTICATED', 'API key not valid. Please pass a valid API key.'],
    quota: [429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota.', [DAILY_QUOTA]],
    rate_limit: [429, 'RESOURCE_EXHAUSTED', 'Resource has been exhausted.'],
    short_reset: [
      429,
      'RESOURCE_EXHAUSTED',
      'You have exhausted your capacity on this model. Your quota will reset after 1s.',
    ],
    no_allowance: [429, 'RESOURCE_EXHAUSTED', NO_ALLOWANCE, [DAILY_QUOTA]],
    model_unknown: [404, 'NOT_FOUND', 'models/unknown is not found.'],
    too_long: [400, 'INVALID_ARGUMENT', 'The input token count exceeds the maximum number of tokens allowed.'],
    server_error: [500, 'INTERNAL', 'Internal error.'],
  },
  error: (code, status, message, details) => [code, { error: { code, status, message, details } }],
  describe: ({ contents, tools = [] }, path) => ({
    model: /models\/(.+):/.exec(path)[1],
    prompt: contents.flatMap(({ role, parts }) => (role === 'user' ? parts : [])).findLast(({ text }) => text)?.text,
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)).join(' '),
  }),
  // The CLI's own questions, such as which model suits the prompt, are not streamed and use up no step.
  answerAside: (_, path) =>
    path.endsWith(':generateContent') && chunk({ text: '{"complexity_reasoning":"","complexity_score":90}' }, 'STOP'),
  toolFor({ read, write, content = '', run }) {
    if (read) return { name: 'read_file', input: { file_path: read } };
    if (write) return { name: 'write_file', input: { file_path: write, content } };
    return { name: 'run_shell_command', input: { command: run, is_background: false } };
  },
  *stream({ text, tool, isCut }) {
    const parts = inPieces(text).map((piece) => ({ text: piece }));
    if (tool) parts.push({ functionCall: { name: tool.name, args: tool.input } });
    for (const part of parts) yield chunk(part, part === parts.at(-1) && !isCut ? 'STOP' : undefined);
  },
};

function chunk(part, finishReason) {
  return {
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason }],
    usageMetadata: finishReason && USAGE,
  };
}
