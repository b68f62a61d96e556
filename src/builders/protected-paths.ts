import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { matchPaths } from '../common/globs.ts';
import { digest } from '../common/hash.ts';
import { insideOf } from '../common/paths.ts';
import type { Project } from '../config/project.ts';
import { splitFields, tryGit } from '../git/run.ts';
import { type SealedGit } from './sealed-git.ts';

const POLICY = z.strictObject({
  paths: z.array(z.string().regex(/^[^!]/, 'a protected path is a glob, and `!` cannot lift one')),
});

/** The policy's patterns, with the hook folder, the `--config` file and the guidelines of this checkout. */
export async function readProtectedPaths(
  project: Pick<Project, 'policy' | 'config' | 'configFile'>,
  root: string,
): Promise<string[]> {
  const { paths } = await project.policy('protected-paths', POLICY);
  const hooks = await tryGit(root, ['config', '--type=path', 'core.hooksPath']);
  const own = [hooks, project.configFile, ...(project.config.guidelines ?? [])];
  return [...paths, ...own.flatMap((path) => (path ? literalPattern(root, path) : []))];
}

/** A pattern for one file or folder; none when it is outside `root`. */
export function literalPattern(root: string, path: string): string[] {
  const inside = insideOf(root, path);
  return inside ? [inside.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')] : [];
}

/** Whether a pattern lies beneath this folder, as `.github/workflows/**` does beneath `.github`. */
export function leadsToProtected(patterns: string[], folder: string): boolean {
  return patterns.some((pattern) => pattern.toLowerCase().startsWith(`${folder.toLowerCase()}/`));
}

/** Digests of the protected files that no diff shows. Ignored folders of dependencies are not searched. */
export async function digestUnseen(
  sealed: SealedGit,
  folder: string,
  patterns: string[],
): Promise<Record<string, string>> {
  const isProtected = matchPaths(patterns);
  const ignored = await sealed.text(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const digests: Record<string, string> = { '.git': digestEntry(join(folder, '.git')) };
  const visit = (path: string): void => {
    if (!isProtected(path) && !leadsToProtected(patterns, path)) return;
    const file = join(folder, path);
    if (!lstatSync(file, { throwIfNoEntry: false })?.isDirectory()) digests[path] = digestEntry(file);
    else for (const name of readdirSync(file)) visit(`${path}/${name}`);
  };
  for (const path of splitFields(ignored)) visit(path.replace(/\/$/, ''));
  return digests;
}

export function digestEntry(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return digest(['link', readlinkSync(path)]);
  return stats?.isFile() ? digest([stats.mode, readFileSync(path, 'base64')]) : 'no file';
}
