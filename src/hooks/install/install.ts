import { CouncilError, codeOf, messageOf } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { loadProject } from '../../config/project.ts';
import type { Repository } from '../../git/repository.ts';
import type { Host } from '../hosts.ts';
import { installAgentHook, uninstallAgentHook } from './agent.ts';
import type { HookEdit } from './files.ts';
import { installGitHook, uninstallGitHook } from './git.ts';

/** With `config`, the hook uses that file from then on. */
export function installHook(folders: Folders, host: Host, config?: string): Promise<HookEdit> {
  return edit(folders, async (repository) => {
    // Loaded now, since a hook with a broken file would only ever warn.
    const configFile = config === undefined ? null : (await loadProject({ folders, configFile: config })).configFile;
    const flags = configFile ? ['--config', configFile] : [];
    return host === 'git' ? installGitHook(repository, flags) : installAgentHook(repository, host, flags);
  });
}

export function uninstallHook(folders: Folders, host: Host): Promise<HookEdit> {
  return edit(folders, (repository) =>
    host === 'git' ? uninstallGitHook(repository) : uninstallAgentHook(repository, host),
  );
}

async function edit(
  { repository, cwd }: Folders,
  work: (repository: Repository) => Promise<HookEdit> | HookEdit,
): Promise<HookEdit> {
  if (!repository) throw new CouncilError(`${cwd} is not in a git repository.`, 'Run this in the one to be gated.');
  try {
    return await work(repository);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new CouncilError(`The hook could not be changed: ${messageOf(error)}.`, 'Make that a path you can write.');
  }
}
