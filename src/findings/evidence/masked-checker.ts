import { maskSecrets } from '../../subject/secrets/scan.ts';
import type { Subject, Workspace } from '../../subject/subject.ts';
import type { Citation } from '../finding.ts';
import { type Checker, createChecker } from './checker.ts';

/**
 * A checker for these citations whose excerpts hold no secret. Only changed files are masked in the workspace,
 * but a seat may cite any file, and the lines around its quote go into the record.
 */
export async function createMaskedChecker(
  subject: Subject,
  workspace: Pick<Workspace, 'read' | 'paths' | 'placesIn'>,
  citations: readonly Citation[],
): Promise<Checker> {
  const changed = new Set(subject.files.map(({ path }) => path));
  const texts = new Map<string, string | null>();
  const read = (path: string): string | null => {
    if (!texts.has(path)) texts.set(path, workspace.read(path));
    return texts.get(path) ?? null;
  };
  const files = { read, paths: () => workspace.paths(), placesIn: (path: string) => workspace.placesIn?.(path) };
  const probe = createChecker(subject, files);
  for (const citation of citations) if (!changed.has(citation.path ?? '')) probe.check(citation);
  for (const [path, text] of texts) if (text !== null && !changed.has(path)) texts.set(path, await maskSecrets(text));
  return createChecker(subject, files);
}
