import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import { findCommit } from '../../git/revisions.ts';
import { freezeSubject } from '../../subject/freeze.ts';
import type { Subject } from '../../subject/subject.ts';
import type { Range } from '../../subject/target.ts';
import type { FileResult } from './schema.ts';

type Named = FileResult['subject'];

export interface FoundSubject {
  subject: Subject;
  /** What the user should know of its files. */
  notice: string | null;
}

const CITED_ONLY = 'Only the cited lines can be shown.';

/** The subject that a result names, with its files where this checkout has them. */
export async function findSubject(named: Named, context: RunContext): Promise<FoundSubject> {
  const { kind, id, notes, base, head, branch, paths } = named;
  const { cwd, repository } = context.folders;
  // A post must know the reviewed commit even where its files are not here.
  const snapshot = head ? { root: repository?.root ?? cwd, base, head, branch, tree: '', isCheckout: false } : null;
  const told = { kind, id, notes, description: oneLine(named.description) };
  const narrowed = paths && { paths, whole: told.description, outside: [], withheld: [] };
  const bare: Subject = { ...told, snapshot, narrowed, files: [], background: [], hits: [] };
  if (kind === 'question') return { subject: { ...bare, snapshot: null }, notice: null };
  if (kind !== 'change') return { subject: { ...bare, snapshot: null }, notice: CITED_ONLY };
  try {
    const frozen = await freezeNamed(named, context);
    const notice =
      frozen.id === id ? null : 'The diff here is that of the reviewed commits, and may not be all that was reviewed.';
    return { subject: { ...frozen, ...told }, notice };
  } catch (error) {
    if (!(error instanceof CouncilError)) throw error;
    return { subject: bare, notice: `${error.remedy} ${error.message} ${CITED_ONLY}` };
  }
}

/** A job may have reviewed a test merge that was never pushed, so the same change is looked for in the checkout too. */
async function freezeNamed(named: Named, { folders, project }: RunContext): Promise<Subject> {
  const { repository } = folders;
  if (!repository) throw new CouncilError('This folder is in no repository.', "Open it in the change's checkout.");
  const { base, head, branch, paths, description } = named;
  const [hasBase, reviewed, here] = await Promise.all(
    [base, head, 'HEAD'].map(async (ref) => ref && findCommit(repository, ref)),
  );
  const ends: Pick<Range, 'source' | 'head'>[] = [
    ...[...new Set([reviewed, here])].flatMap((tip) => (tip ? { source: 'commit' as const, head: tip } : [])),
    { source: 'checkout', head: here ?? null },
  ];
  let nearest: Subject | null = null;
  for (const end of base === null || hasBase ? ends : []) {
    const range = { ...end, base, branch, description };
    const target = { selection: { kind: 'branch' as const }, rulesRevision: base, range, paths };
    const subject = await freezeSubject(target, { folders, config: project.config });
    if (subject.id === named.id) return subject;
    if (end.source === 'commit' && end.head === head && head !== base) nearest = subject;
  }
  if (nearest) return nearest;
  const missing = [...new Set([!hasBase && base, !reviewed && head])].filter(Boolean);
  if (missing.length === 0)
    throw new CouncilError('The change was not committed.', 'Open it in the checkout that was reviewed.');
  throw new CouncilError(
    'This checkout lacks the reviewed commits.',
    `For the diff, run \`git fetch origin ${missing.join(' ')}\` and open the file again.`,
  );
}
