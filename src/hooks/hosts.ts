export const HOSTS = ['git', 'claude', 'codex', 'gemini'] as const;

export type Host = (typeof HOSTS)[number];
export type AgentHost = Exclude<Host, 'git'>;

/** How long an agent waits for the hook. */
export const TIMEOUT_SECONDS = 900;

interface AgentSettings {
  /** From the top of the checkout. */
  file: string;
  event: string;
  timeout: number;
  /** What the user has yet to do before the agent runs a new hook. */
  next: string;
}

export const AGENTS: Record<AgentHost, AgentSettings> = {
  claude: {
    file: '.claude/settings.local.json',
    event: 'Stop',
    timeout: TIMEOUT_SECONDS,
    next: 'It applies from the next Claude Code session.',
  },
  codex: {
    file: '.codex/hooks.json',
    event: 'Stop',
    timeout: TIMEOUT_SECONDS,
    next: 'Codex skips it until you trust this folder, and the hook itself in /hooks.',
  },
  gemini: {
    file: '.gemini/settings.json',
    event: 'AfterAgent',
    timeout: TIMEOUT_SECONDS * 1000,
    next: 'Gemini runs it from the next session, if you trust this folder.',
  },
};
