import type { SeatSettings } from '../../config/config.ts';
import { launch } from '../../process/launch.ts';
import { scratchFolder } from '../../process/scratch.ts';
import { GET_ANTIGRAVITY, isAntigravity } from '../acp/antigravity.ts';
import { CATALOGUE, type SeatDescription, TESTED_VERSIONS } from '../catalogue.ts';
import { seatEnvironment } from '../environment.ts';
import type { ModelList } from '../stdio/models.ts';
import { isOlder, type Probe } from './health.ts';
import { checkAgentLogin, checkClaudeLogin, checkCodexLogin } from './logins.ts';
import { lookForSeat } from './presence.ts';

/** The oldest that have completed a council, and for `agy` the first whose turns end in order. */
const LEAST_VERSIONS: Record<string, string> = { claude: '2.1.287', codex: '0.146.1', gemini: '0.54.4', agy: '1.5.1' };
const LIMIT_MS = 15_000;
const LOGIN_CHECKS = {
  gemini: checkAgentLogin,
  acp: checkAgentLogin,
  codex: checkCodexLogin,
  claude: checkClaudeLogin,
};

/** All that can be learnt about a seat without asking a model. `roleModels` has the model of each role that names it. */
export async function probeSeat(
  described: SeatDescription,
  roleModels: readonly (string | undefined)[] = [],
): Promise<Probe> {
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
  const facts = { installed: true, version, tested_version: tested, logged_in: login.ok };
  const update = setup?.install ?? CATALOGUE.get(type)?.setup?.install ?? GET_ANTIGRAVITY;
  const least = LEAST_VERSIONS[isAntigravity(command) ? 'agy' : type];
  if (isOlder(version, least)) {
    return { ...facts, status: 'problem', detail: `too old: council needs ${least} or later`, fix: update };
  }
  if (!login.ok) return { ...facts, status: 'problem', detail: login.detail, fix: login.fix };

  const ready = { ...facts, payer: login.payer };
  const unlisted = checkModels(login.models, roleModels.length > 0 ? roleModels : [settings.model]);
  const notices = login.notices ?? [];
  if (unlisted) return { ...ready, ...unlisted, detail: [unlisted.detail, ...notices].join('. ') };
  if (notices.length > 0) return { ...ready, status: 'warning', detail: ['logged in', ...notices].join('. ') };
  return isOlder(version, tested)
    ? { ...ready, status: 'warning', detail: 'logged in, but older than the tested version', fix: update }
    : { ...ready, status: 'ok', detail: 'logged in' };
}

/** A key can reach models that its CLI does not list, so only a complete list makes that a problem. */
function checkModels(
  { offered, known, configured, isComplete }: ModelList,
  chosen: readonly (string | undefined)[],
): Probe | null {
  // A suffix such as `[1m]` chooses a model's window.
  const model = chosen
    .map((one) => one ?? configured)
    .find((one) => one && !known.includes(one.replace(/\[\w+\]$/, '')));
  if (!model || known.length === 0) return null;
  const choice = `Choose one of ${offered
    .filter((one) => known.includes(one))
    .slice(0, 8)
    .join(', ')}`;
  return isComplete
    ? { status: 'problem', detail: `logged in, but the account has no model ${model}`, fix: `${choice}.` }
    : {
        status: 'warning',
        detail: `logged in, but it does not list ${model}`,
        fix: `${choice}, or try it with --live.`,
      };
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
