import type { SeatSettings } from '../../config/config.ts';
import { launch } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { type SeatDescription, TESTED_VERSIONS } from '../catalogue.ts';
import { seatEnvironment } from '../environment.ts';
import type { Probe } from './health.ts';
import { checkAgentLogin, checkClaudeLogin, checkCodexLogin } from './logins.ts';
import { lookForSeat } from './presence.ts';

const LIMIT_MS = 15_000;
const LOGIN_CHECKS = {
  gemini: checkAgentLogin,
  acp: checkAgentLogin,
  codex: checkCodexLogin,
  claude: checkClaudeLogin,
};

/** All that can be learnt about a seat without asking a model. */
export async function probeSeat(described: SeatDescription): Promise<Probe> {
  const { type, settings, setup } = described;
  const found = await lookForSeat(described);
  if (found.status !== 'ok' || type === 'openai' || type === 'ollama' || type === 'command') return found;
  const command = settings.command ?? [type];
  const [program = ''] = command;
  const [version, login] = await Promise.all([
    askVersion(type === 'acp' ? [program] : command, settings),
    LOGIN_CHECKS[type](settings),
  ]);
  const tested = TESTED_VERSIONS[type] ?? null;
  const facts = { installed: true, version, tested_version: tested, logged_in: login.ok, fix: login.fix };
  if (login.ok === false) return { ...facts, status: 'problem', detail: 'not logged in' };
  if (login.ok === null) return { ...facts, status: 'problem', detail: 'did not get ready' };
  const ready = { ...facts, payer: login.payer, detail: 'logged in' };
  const isOlder = version && tested && version.localeCompare(tested, 'en', { numeric: true }) < 0;
  return isOlder
    ? { ...ready, status: 'warning', detail: 'logged in, but older than the tested version', fix: setup?.install }
    : { ...ready, status: 'ok' };
}

async function askVersion(command: readonly string[], settings: SeatSettings): Promise<string | null> {
  const env = seatEnvironment(null, settings.env);
  const child = launch({ command: [...command, '--version'], cwd: scratchFolder('empty'), env });
  const deadline = setTimeout(() => void child.stop(), LIMIT_MS);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(0, 1000);
  });
  child.stdin.end();
  await child.exited;
  clearTimeout(deadline);
  return /\d+\.\d+\.\d+/.exec(output)?.[0] ?? null;
}
