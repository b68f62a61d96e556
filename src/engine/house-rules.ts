import { isDeepStrictEqual } from 'node:util';
import { loadProject } from '../config/project.ts';
import { CONFIG_FILES } from '../config/rule-files.ts';
import { type Guideline, pathsOf } from '../subject/guidelines/guideline.ts';
import { readGuidelines } from '../subject/guidelines/read.ts';
import type { Subject } from '../subject/subject.ts';
import type { RunContext } from './context.ts';

/** The guidelines of a subject's files, from its base if it has one. What the user should know is added to `notes`. */
export async function houseRules(context: RunContext, subject: Subject, notes: string[]): Promise<Guideline[]> {
  if (subject.kind === 'question') return [];
  const { folders, project } = context;
  const revision = context.revision ?? (subject.kind === 'change' ? subject.snapshot?.base : null) ?? null;
  const changed = subject.kind === 'documents' ? [] : [...pathsOf(subject.files), ...(subject.narrowed?.outside ?? [])];
  let { config } = project;
  // Only a gate has its configuration from the base already.
  if (revision && !context.revision && !project.configFile && changed.some((path) => CONFIG_FILES.includes(path))) {
    // The change may be what mends a broken file.
    const before = await loadProject({ folders, revision }).catch(() => null);
    const byGlob = before?.config.guidelines_for ?? {};
    if (!isDeepStrictEqual(byGlob, config.guidelines_for))
      notes.push('Guidelines come from the base revision, so the edit of `guidelines_for` does not apply yet.');
    config = { ...config, guidelines_for: byGlob };
  }
  const sent = pathsOf(subject.files.filter(({ skipped }) => !skipped));
  return readGuidelines({ folders, revision, changed }, config, sent, notes);
}
