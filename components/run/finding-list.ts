import { awaitsDecision } from '../../src/findings/decided.ts';
import type { Finding } from '../../src/findings/finding.ts';
import { HEADING } from '../panes/pane-state.ts';
import { memo } from '../text/memo.ts';
import { filterOf } from './finding-filter.ts';

/** The findings as the pane lists them. */
export interface FindingList {
  findings: Finding[];
  /** Those, and the path above each file's when they are grouped. */
  rows: (Finding | string)[];
  /** One for each row. */
  ids: string[];
}

/** In the order of their numbers, so that triage moves none, with each duplicate under its lead. `kept` is never hidden. */
export const listFindings = memo(
  (all: Finding[], filter: string, hidesDecided: boolean, byFile: boolean, kept: string | undefined): FindingList => {
    const shown = all
      .filter(filterOf(filter))
      .filter((finding) => !hidesDecided || awaitsDecision(finding) || finding.id === kept);
    const shownIds = new Set(shown.map(({ id }) => id));
    const groups = new Map<string, Finding[]>();
    for (const lead of shown.filter(({ duplicateOf = '' }) => !shownIds.has(duplicateOf))) {
      const path = byFile ? (lead.evidence.path ?? 'No file') : '';
      const duplicates = shown.filter(({ duplicateOf }) => duplicateOf === lead.id);
      groups.set(path, [...(groups.get(path) ?? []), lead, ...duplicates]);
    }
    const rows = [...groups.keys()].sort().flatMap((path) => [...(byFile ? [path] : []), ...(groups.get(path) ?? [])]);
    return {
      findings: rows.filter((row) => typeof row !== 'string'),
      rows,
      ids: rows.map((row) => (typeof row === 'string' ? HEADING : row.id)),
    };
  },
);
