import { createReadStream, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { insideOf, isFile } from '../common/paths.ts';
import { launch } from '../process/launch.ts';
import { scratchFolder } from '../process/scratch.ts';
import { lfsPointerOf } from './lfs.ts';
import { configEnvironment } from './objects.ts';
import type { Repository } from './repository.ts';
import { git, neutralEnvironment, splitFields, tryGit } from './run.ts';

/** Gives what git would commit for a file of the checkout, or null where that cannot be known safely. */
export type CleanFilter = (file: Buffer, path: string) => Promise<Buffer | null>;

const DEADLINE_MS = 10_000;
const LARGEST_OUTPUT = 2 ** 26;

/** The clean filter of each path, in order. None where git would run none. */
export async function findFilters(repository: Repository, paths: Buffer[]): Promise<(CleanFilter | undefined)[]> {
  const { root } = repository;
  const commands = paths.length > 0 ? await readCleanCommands(root) : new Map<string, string>();
  if (commands.size === 0) return [];
  const input = Buffer.concat(paths.flatMap((path) => [path, Buffer.of(0)]));
  const fields = splitFields(await git(root, ['check-attr', '-z', '--stdin', 'filter'], { input }));
  const names = fields.filter((_, index) => index % 3 === 2);
  const filters = new Map<string, CleanFilter>();
  for (const [name, command] of commands) {
    if (names.includes(name)) filters.set(name, await openFilter(repository, name, command));
  }
  return names.map((name) => filters.get(name));
}

/** The command is empty for a driver that has only a `process`. */
async function readCleanCommands(root: string): Promise<Map<string, string>> {
  const listed = await tryGit(root, ['config', '-z', '--get-regexp', '^filter\\..*\\.(clean|process)$']);
  const commands = new Map<string, string>();
  for (const setting of splitFields(listed ?? '')) {
    const [, name = '', key, command] = /^filter\.(.*)\.(clean|process)\n([^]*)$/.exec(setting) ?? [];
    if (command) commands.set(name, key === 'clean' ? command : (commands.get(name) ?? ''));
  }
  return commands;
}

async function openFilter(repository: Repository, name: string, command: string): Promise<CleanFilter> {
  if (name === 'lfs') return (file) => lfsPointerOf(file).catch(() => null);
  let isUsable = command !== '' && !(await needsCheckout(repository.root, command));
  return async (file, path) => {
    if (!isUsable) return null;
    const deadline = AbortSignal.timeout(DEADLINE_MS);
    const output = await runFilter(repository, command, { file, path, deadline });
    // A filter that hangs is waited for once, not for each of its files.
    if (deadline.aborted) isUsable = false;
    return output;
  };
}

/** Whether a command names reviewed code, or a file that it would miss in another folder. An ignored tool is the user's. */
async function needsCheckout(root: string, command: string): Promise<boolean> {
  for (const word of command.split(/[\s'"`=;|&<>()]+/)) {
    const named = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => homedir());
    const file = resolve(root, named);
    if (!isFile(file)) continue;
    const path = insideOf(realpathSync(root), join(realpathSync(dirname(file)), basename(file)));
    if (path === null) continue;
    if (!isAbsolute(named)) return true;
    if (!path.startsWith('.git/') && (await tryGit(root, ['check-ignore', '-q', '--', path])) === null) return true;
  }
  return false;
}

/**
 * The command is the user's, but in the checkout it could load reviewed code (`python -m` looks there first) or write
 * to the repository. So it runs in an empty folder, where it has the repository's settings and nothing else of it.
 */
async function runFilter(
  { commonDir }: Repository,
  command: string,
  { file, path, deadline }: { file: Buffer; path: string; deadline: AbortSignal },
): Promise<Buffer | null> {
  const cwd = scratchFolder('filter');
  const settings = configEnvironment({ 'include.path': join(commonDir, 'config') });
  const child = launch({
    command: ['sh', '-c', command.replaceAll('%f', () => '"$1"'), 'sh', path],
    cwd,
    env: { ...neutralEnvironment(), ...settings, GIT_CEILING_DIRECTORIES: dirname(cwd) },
  });
  const stop = (): void => void child.stop();
  deadline.addEventListener('abort', stop);
  // As for git, a filter need not read all of its input.
  const fed = pipeline(createReadStream(file), child.stdin).then(
    () => true,
    (error) => error.syscall !== 'open',
  );
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= LARGEST_OUTPUT) chunks.push(chunk);
    else child.stdout.destroy();
  });
  const { code } = await child.exited;
  deadline.removeEventListener('abort', stop);
  rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  return code === 0 && size <= LARGEST_OUTPUT && !deadline.aborted && (await fed) ? Buffer.concat(chunks) : null;
}
