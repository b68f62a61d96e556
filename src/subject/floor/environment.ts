import type { Config } from '../../config/config.ts';
import type { Environment } from '../../process/launch.ts';

const MODEL_VENDORS =
  'ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|AZURE_OPENAI|OLLAMA|OPENROUTER|DEEPSEEK|MISTRAL|GROQ|XAI|TOGETHER|FIREWORKS|COHERE|PERPLEXITY|CEREBRAS|MOONSHOT|DASHSCOPE|HF';

const WITHHELD = new RegExp(
  `^(${[
    `(${MODEL_VENDORS})_(.+_)?(KEY|TOKEN)|ANTHROPIC_CUSTOM_HEADERS|AWS_BEARER_TOKEN_BEDROCK`,
    '(GH|GITHUB|GITLAB|GL|CI|ACTIONS|BUILDKITE|CIRCLE|BITBUCKET)_(.+_)?(TOKEN|PASSWORD|PAT|JWT)(_V2)?',
    'ACTIONS_ID_TOKEN_REQUEST_URL|CI_REPOSITORY_URL|SYSTEM_ACCESSTOKEN|INPUT_.*(TOKEN|KEY)|COUNCIL_AUDIT_KEY',
    // A hook inherits these, and a test that runs git would work on the user's repository.
    'GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)',
  ].join('|')})$`,
  'i',
);

/** The user's environment without what reviewed code must not get hold of. */
export function checkEnvironment(withheld: readonly string[]): Environment {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !WITHHELD.test(name) && !withheld.includes(name)),
  );
}

/** What the configuration says of every command that council runs for a project. */
export function commandLimits(config: Config): { timeout: number; withheld: string[] } {
  return { timeout: config.timeout, withheld: seatKeyNames(config) };
}

/** The variables in which the configured seats find their keys. */
export function seatKeyNames({ seats }: Pick<Config, 'seats'>): string[] {
  const named = Object.values(seats).flatMap(({ api_key_env }) => api_key_env ?? []);
  const passed = Object.values(seats).flatMap(({ env = [] }) => env);
  return [...named, ...passed.filter((name) => /KEY|TOKEN|SECRET/i.test(name))];
}
