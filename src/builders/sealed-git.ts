import { join } from 'node:path';
import { FALLBACK_IDENTITY } from '../git/identity.ts';
import { inertEnvironment } from '../git/objects.ts';
import { type GitOptions, type GitResult, git, gitBytes, runGit, tryGit } from '../git/run.ts';
import type { Environment } from '../process/launch.ts';
import { scratchFolder } from '../process/scratch.ts';

/** Git that runs no hook, filter or signing program, so that nothing a builder wrote runs by accident. */
export interface SealedGit {
  /** A failure is an error for the user. */
  text(args: string[], options?: GitOptions): Promise<string>;
  bytes(args: string[]): Promise<Buffer>;
  /** Null where git says no. */
  attempt(args: string[]): Promise<string | null>;
  run(args: string[], options?: GitOptions): Promise<GitResult>;
}

const SETTINGS = {
  'core.sparseCheckout': 'false',
  'maintenance.auto': 'false',
  'apply.ignoreWhitespace': 'no',
};

export async function sealGit(cwd: string, location: Environment = {}): Promise<SealedGit> {
  // A parent git's `-c` settings would outrank ours.
  const env = { ...location, ...(await inertEnvironment(cwd, SETTINGS)), GIT_CONFIG_PARAMETERS: '' };
  const sealed = (options?: GitOptions): GitOptions => ({ ...options, env: { ...env, ...options?.env } });
  return {
    text: (args, options) => git(cwd, args, sealed(options)),
    bytes: (args) => gitBytes(cwd, args, sealed()),
    attempt: (args) => tryGit(cwd, args, sealed()),
    run: (args, options) => runGit(cwd, args, sealed(options)),
  };
}

/** Options that give git an index of its own, so that neither the user's nor the builder's is read or changed. */
export function scratchIndex(): GitOptions {
  return { env: { GIT_INDEX_FILE: join(scratchFolder('index'), 'index') } };
}

/** A commit in the user's name, or in council's where git knows no user. It moves no ref. */
export async function commitTree(sealed: SealedGit, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', tree, ...parents.flatMap((parent) => ['-p', parent])];
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  const own = await sealed.run(args, { input });
  return own.ok ? own.stdout.toString().trim() : sealed.text(args, { input, env: FALLBACK_IDENTITY });
}

/** The parent itself when it already holds this tree. */
export async function commitIfNew(
  sealed: SealedGit,
  tree: string,
  parent: string | null,
  message: string,
): Promise<string> {
  if (parent === null) return commitTree(sealed, tree, [], message);
  return tree === (await treeOf(sealed, parent)) ? parent : commitTree(sealed, tree, [parent], message);
}

export async function treeOf(sealed: SealedGit, commit: string): Promise<string> {
  return sealed.text(['rev-parse', '--verify', `${commit}^{tree}`]);
}
