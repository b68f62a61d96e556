import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../process/scratch.ts';
import type { DependencySource } from '../../subject/subject.ts';
import type { ConversationOptions } from '../seat.ts';
import type { CodexSetup } from './server.ts';
import { builderTools, reviewerTools } from './tools.ts';

export const PROFILE = 'council';

/** The part of a thread's configuration that keeps out the folder's and the user's extensions. */
export function withoutExtensions(
  { folder, access }: ConversationOptions,
  setup: CodexSetup,
  skills: string[],
): object {
  return {
    projects: { [folder]: { trust_level: 'untrusted' } },
    project_root_markers: [],
    project_doc_max_bytes: 0,
    'skills.include_instructions': false,
    // A `$name` anywhere in a prompt would load the skill of that name.
    'skills.config': skills.map((name) => ({ name, enabled: false })),
    mcp_servers: Object.fromEntries(setup.mcpServers.map((name) => [name, { enabled: false }])),
    notify: [],
    'agents.enabled': false,
    web_search: access === 'web' ? 'live' : 'disabled',
    'features.view_image': false,
    'features.image_generation': false,
  };
}

/** The part that confines its tools to its folder. */
export function confinedTo(
  { folder, access }: ConversationOptions,
  setup: CodexSetup,
  dependencies: readonly DependencySource[],
): object {
  const temporary = access === 'write' ? scratchFolder('build') : null;
  const tools = temporary ? builderTools() : reviewerTools();
  const readable = [':minimal', ...installFolders(setup.codexHome), ...tools.readable];
  const hidden = [...dependencies.flatMap((one) => one.hidden), ...tools.credentials];
  const filesystem = {
    ...Object.fromEntries(readable.map((path) => [path, 'read'])),
    ...(access === 'read' && { [folder]: 'read' }),
    ...(temporary && { [folder]: 'write', [join(folder, '.git')]: 'read', [temporary]: 'write' }),
    ...Object.fromEntries(dependencies.map((one) => [one.folder, 'read'])),
    ...Object.fromEntries(hidden.map((path) => [path, 'deny'])),
    // Without any denial, a command that the user's own rules allow would run outside the sandbox.
    [scratchFolder('denied')]: 'deny',
  };
  const variables = { ...tools.variables, COUNCIL_SEAT: '1', ...(temporary && { TMPDIR: temporary }) };
  return {
    default_permissions: PROFILE,
    permissions: { [PROFILE]: { filesystem } },
    allow_login_shell: false,
    shell_environment_policy: { inherit: 'core', set: variables },
    'features.shell_tool': access === 'read' || access === 'write',
  };
}

/**
 * The sandbox starts each command through Codex's own binary. The links that a running Codex keeps in its home
 * lead there, whichever package manager's wrapper is on the PATH.
 */
function installFolders(codexHome: string): string[] {
  const list = (folder: string, prefix: string): string[] =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(folder, name));
  return list(join(codexHome, 'tmp'), 'arg0')
    .flatMap((folder) => list(folder, 'codex-arg0'))
    .map((folder) => join(folder, 'apply_patch'))
    .filter((link) => existsSync(link))
    .map((link) => realpathSync(link))
    .map((binary) => {
      const root = dirname(dirname(binary));
      return existsSync(join(root, 'codex-package.json')) ? root : binary;
    });
}
