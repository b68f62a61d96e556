import { isUtf8 } from 'node:buffer';
import { appendFileSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import { AGENTS, type AgentHost } from '../hosts.ts';
import { withHook, withoutHook } from './agent-settings.ts';
import { agentLine, isOnPath } from './command-line.ts';
import { type HookEdit, MACHINE_PATHS, readIfPresent, saveFile } from './files.ts';

export async function installAgentHook(repository: Repository, agent: AgentHost, flags: string[]): Promise<HookEdit> {
  const { file, before } = readSettingsFile(repository, agent);
  const after = withHook(before, agent, agentLine(['hook', 'run', agent, ...flags]));
  if (after !== before) saveFile(file, after);
  const isPersonal = agent === 'claude';
  if (isPersonal) await keepOutOfGit(repository, AGENTS[agent].file);
  const isShareable = isOnPath() && flags.length === 0;
  return {
    file,
    changed: after !== before,
    notes: [AGENTS[agent].next, ...(isPersonal || isShareable ? [] : [MACHINE_PATHS])],
  };
}

export function uninstallAgentHook(repository: Repository, agent: AgentHost): HookEdit {
  const { file, before } = readSettingsFile(repository, agent);
  const after = withoutHook(before, agent);
  if (after === before) return { file, changed: false, notes: [] };
  if (/^\s*\{\s*\}\s*$/.test(after) && lstatSync(file).isFile()) {
    rmSync(file);
    const folder = dirname(file);
    if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  } else saveFile(file, after);
  return { file, changed: true, notes: [] };
}

function readSettingsFile({ root }: Repository, agent: AgentHost): { file: string; before: string } {
  const file = join(root, AGENTS[agent].file);
  const bytes = readIfPresent(file) ?? Buffer.of();
  if (!isUtf8(bytes)) throw new CouncilError(`${AGENTS[agent].file} is not UTF-8 text.`, 'Save it as UTF-8.');
  return { file, before: bytes.toString() };
}

/** Left untracked, a personal file would be part of every change that the hook reviews. */
async function keepOutOfGit({ root, commonDir }: Repository, path: string): Promise<void> {
  if (!(await tryGit(root, ['ls-files', '--others', '--exclude-standard', '--', path]))) return;
  mkdirSync(join(commonDir, 'info'), { recursive: true });
  appendFileSync(join(commonDir, 'info', 'exclude'), `\n/${path}\n`);
}
