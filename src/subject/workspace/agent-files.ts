const SUFFIX = '.inert';

/** Council's own files in a workspace. A reviewed folder of this name is renamed, so a change cannot forge them. */
export const CONTEXT_FOLDER = '.council-context';

const NAMES = [
  new RegExp(`\\${CONTEXT_FOLDER}`),
  /(agents?|claude|gemini|qwen|copilot-instructions)(\.(local|override))?\.md/,
  /\.(agents?|claude|codex|gemini|qwen|cursor|windsurf|opencode)/,
  /\.(mcp|claude)\.json|opencode\.jsonc?|\.(cursor|windsurf|cline)rules/,
  /\.(git|rg|fd|gemini|claude|codex|cursor|qwen|aider)?ignore|\.aiexclude/,
];

// A name that has the suffix already gets another, so that no two files come to share a name.
const AGENT_FILE = new RegExp(`(?<=^|/)(${NAMES.map(({ source }) => source).join('|')})(\\${SUFFIX})*(?=/|$)`, 'gi');

/** The name under which no agent takes a file or its folder for instructions, settings or ignore rules. */
export function inertPath(path: string): string {
  return path.replace(AGENT_FILE, `$&${SUFFIX}`);
}
