import type { Config } from '../config/config.ts';
import { parseSize } from '../config/values.ts';
import { withPaths } from '../subject/narrowing.ts';
import { hasPipe, readPipe } from '../subject/stdin.ts';
import type { Selection } from '../subject/subject.ts';
import type { SubjectFlags } from './options.ts';

/** What the flags point at, or null. A gate reads standard input only through `-`, so that a stray pipe cannot become its subject. */
export async function selectionOf(flags: SubjectFlags, pipe: 'read' | 'ignore'): Promise<Selection | null> {
  return withPaths(flaggedSelection(flags) ?? (await pipedSelection(pipe)), flags.path);
}

/** The settings that subject flags override. */
export function subjectSettings({ maxBytes, alwaysSend }: SubjectFlags): Partial<Config> {
  return {
    ...(maxBytes !== undefined && { max_bytes: parseSize(maxBytes) }),
    ...(alwaysSend && { always_send: alwaysSend }),
  };
}

function flaggedSelection({ uncommitted, staged, base, commit, pr, patch, file }: SubjectFlags): Selection | null {
  if (uncommitted) return { kind: 'uncommitted' };
  if (staged) return { kind: 'staged' };
  if (base !== undefined) return { kind: 'base', ref: base };
  if (commit !== undefined) return { kind: 'commit', ref: commit };
  if (pr !== undefined) return { kind: 'pr', number: pr };
  if (patch !== undefined) return { kind: 'patch', path: patch };
  return file === undefined ? null : { kind: 'files', paths: file };
}

async function pipedSelection(pipe: 'read' | 'ignore'): Promise<Selection | null> {
  if (pipe === 'read') {
    const bytes = await readPipe();
    if (!bytes && hasPipe()) process.stderr.write('The pipe was empty, so it is not the subject.\n');
    return bytes && { kind: 'piped', bytes };
  }
  if (hasPipe()) process.stderr.write('Standard input is not read here. To review a piped diff, add `--patch -`.\n');
  return null;
}
