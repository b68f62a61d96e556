import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { CouncilError } from '../common/errors.ts';
import { insideOf } from '../common/paths.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { withPaths } from '../subject/narrowing.ts';
import type { Selection } from '../subject/subject.ts';
import { textArgument } from './tool.ts';

export const ONE_SUBJECT = 'Give at most one of change, base, commit, files, text';

export const SUBJECT_ARGUMENTS = z.object({
  change: z.enum(['branch', 'uncommitted', 'staged']).optional(),
  base: textArgument('All changes since this ref'),
  commit: textArgument('One commit, or A..B'),
  files: z.array(z.string().min(1)).min(1).describe('Files in the repository').optional(),
  text: textArgument('A document or diff, inline'),
  paths: z.array(z.string()).describe('Narrows a change').optional(),
});

/** What an agent's arguments point at, or null. */
export function selectSubject(
  { change, base, commit, files, text, paths }: z.output<typeof SUBJECT_ARGUMENTS>,
  folders: Folders,
): Selection | null {
  const given: Selection[] = [];
  if (change) given.push({ kind: change });
  if (base) given.push({ kind: 'base', ref: base });
  if (commit) given.push({ kind: 'commit', ref: commit });
  if (files) given.push({ kind: 'files', paths: files.map((name) => confine(name, folders)) });
  if (text) given.push({ kind: 'piped', bytes: Buffer.from(text) });
  if (given.length > 1) {
    throw new CouncilError('That is more than one subject.', 'Give one of change, base, commit, files and text.');
  }
  return withPaths(given[0] ?? null, paths);
}

/**
 * The real path of a file in the checkout. This server runs outside the agent's sandbox, so it must not read for the
 * agent what the agent may not. Being absolute, the path is never `-`, which is the protocol's own stream.
 */
export function confine(name: string, { cwd, repository }: Folders): string {
  const file = resolve(cwd, name);
  const real = existsSync(file) ? realpathSync.native(file) : null;
  const path = real && repository && insideOf(realpathSync.native(repository.root), real);
  if (real && path && !/(^|\/)\.git(\/|$)/i.test(path)) return real;
  throw new CouncilError(
    `${oneLine(name, 200)} is not a file in the repository.`,
    'Name a file in the checkout, or pass the content as `text`.',
  );
}
