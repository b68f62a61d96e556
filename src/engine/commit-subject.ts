import { freezeSubject } from '../subject/freeze.ts';
import type { Subject } from '../subject/subject.ts';
import type { RunContext } from './context.ts';

/** The change between two commits, such as a builder's work, read through the user's repository and never the builder's worktree. */
export function freezeCommits(
  base: string | null,
  head: string,
  description: string,
  { folders, project }: RunContext,
  { tree, paths }: { tree?: string; paths?: string[] } = {},
): Promise<Subject> {
  const range = { source: 'commit', base, head, branch: null, description, tree } as const;
  return freezeSubject(
    { selection: { kind: 'commit', ref: head }, rulesRevision: base, range, paths },
    { folders, config: project.config },
  );
}
