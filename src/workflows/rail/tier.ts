import { matchPaths } from '../../common/globs.ts';
import { count, oneLine } from '../../common/text.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';
import type { TierRules } from './policies.ts';

export interface Tiering {
  tier: 'L0' | 'L1' | 'L2';
  because: string;
}

/** The waivers file is left out, so that waiving a finding does not move the change to another tier. */
export function changedFiles({ files }: Subject): SubjectFile[] {
  return files.filter(({ path, oldPath }) => path !== WAIVER_FILE || oldPath);
}

/** A file that was moved counts under both of its names. */
export function pathsOf(files: readonly SubjectFile[]): string[] {
  return files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
}

/** `forced` is a reason for L2 that lies outside the change. */
export function tierOf(files: readonly SubjectFile[], rules: TierRules, forced?: string): Tiering {
  if (forced) return { tier: 'L2', because: forced };
  for (const [kind, patterns] of Object.entries(rules.l2_paths)) {
    const path = pathsOf(files).find(matchPaths(patterns));
    if (path !== undefined) return { tier: 'L2', because: `the ${kind} path ${oneLine(path)}` };
  }
  if (files.length >= rules.l2_files) return { tier: 'L2', because: count(files.length, 'file') };

  const lines = files.reduce((sum, { added, removed }) => sum + added + removed, 0);
  const size = count(lines, 'changed line');
  if (lines >= rules.l2_lines) return { tier: 'L2', because: size };
  if (lines >= rules.l1_lines) return { tier: 'L1', because: size };
  if (files.some(({ status }) => status === 'renamed')) return { tier: 'L1', because: 'a renamed file' };
  if (files.some(({ binary }) => binary)) return { tier: 'L1', because: 'a binary file' };
  if (files.some(({ modeChanged }) => modeChanged)) return { tier: 'L1', because: 'a new file mode' };
  return { tier: 'L0', because: size };
}
