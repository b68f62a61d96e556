import { oneLine } from '../../common/text.ts';
import type { Subject, Workspace } from '../../subject/subject.ts';
import { citedLines } from '../code.ts';
import { type Citation, type Evidence, failedEvidence, type Site } from '../finding.ts';
import { findMatches, type Passage, passagesOf } from './passage.ts';
import { createResolver, splitLine } from './paths.ts';
import { excerptOf, type Placement, pickPlacement, placeMatch } from './placement.ts';
import { isMarkedRemoved, readQuote } from './quote.ts';
import { isSameSite, siteOf, spellSite } from './site.ts';

export interface Checker {
  check(citation: Citation): Evidence;
  /** Where an earlier review's quote stands now, on the same side of the diff. It fails when that code has changed. */
  follow(evidence: Evidence): Evidence;
}

const UNCITED: Evidence = {
  ...failedEvidence({ path: null, line: null, quote: null }, ''),
  state: 'uncited',
  problem: null,
};

export function createChecker(subject: Subject, workspace: Pick<Workspace, 'read' | 'paths'>): Checker {
  if (subject.kind === 'question') return { check: () => UNCITED, follow: () => UNCITED };
  const files = new Map(subject.files.map((file) => [file.path, file]));
  const resolve = createResolver(subject.files, () => workspace.paths());
  const passages = new Map<string, Passage[]>();

  function passagesIn(path: string): Passage[] {
    const file = files.get(path);
    // A document is all in its hunk, and a patch need not fit the tree.
    const hasText = !file || (subject.kind === 'change' && file.status !== 'deleted');
    const known = passages.get(path) ?? passagesOf(file?.hunks ?? [], hasText ? workspace.read(path) : null);
    passages.set(path, known);
    return known;
  }

  function locate(
    paths: string[],
    quote: string,
    line: number | null,
    side?: Evidence['side'],
    site?: Site,
  ): Evidence | null {
    for (const reading of readQuote(quote)) {
      const found = paths.flatMap((path) =>
        passagesIn(path).flatMap((passage) => findMatches(passage, reading).map((match) => placeMatch(path, match))),
      );
      const allowed = found.filter((place) => side === undefined || place.side === side);
      // Of several copies, the one that was cited need no longer be the nearest to its old line.
      const same = site && allowed.length > 1 ? allowed.filter((place) => standsAt(place, site)) : [];
      const best = pickPlacement(same.length > 0 ? same : allowed, line);
      if (best) return evidenceAt(best, quote, subject);
    }
    return null;
  }

  function check(citation: Citation): Evidence {
    const cited = splitLine(citation.path ?? '');
    const line = citation.line ?? cited.line;
    const quote = citation.quote ?? '';
    const paths = cited.path ? resolve(cited.path) : files.size === 1 ? [...files.keys()] : [];
    const evidence = (isMarkedRemoved(quote) ? locate(paths, quote, line, 'old') : null) ?? locate(paths, quote, line);
    if (evidence) return evidence;
    const path = (paths.length === 1 ? paths[0] : cited.path) || null;
    return failedEvidence({ ...citation, path, line }, problemWith(path, paths, quote));
  }

  function follow(earlier: Evidence): Evidence {
    if (earlier.state === 'failed') return check(earlier);
    const paths = resolve(earlier.path ?? '').filter(
      (path) => earlier.side === 'old' || files.get(path)?.status !== 'deleted',
    );
    // Git knows only the base's name for a file, so one that is gone may be any of the changed ones now.
    const searched = paths.length > 0 ? paths : [...files.keys()];
    return (
      locate(searched, earlier.quote ?? '', earlier.line, earlier.side, citedLines(earlier)[0]?.site) ??
      failedEvidence(earlier, 'the quoted code has changed')
    );
  }

  return { check, follow };
}

function standsAt({ match: { passage, cited } }: Placement, site: Site): boolean {
  return cited.some((index) => isSameSite(spellSite(site), siteOf(passage, index)));
}

function evidenceAt(
  { path, line, endLine, side, touches, match }: Placement,
  quote: string,
  { kind }: Subject,
): Evidence {
  // Documents change nothing, so the code that they speak of is not outside them.
  const state = touches === 'nothing' && kind !== 'documents' ? 'outside' : 'holds';
  return { state, path, line, endLine, side, quote, problem: null, excerpt: excerptOf(match) };
}

function problemWith(path: string | null, paths: string[], quote: string): string {
  if (path === null) return 'it names no file';
  if (paths.length === 0) return `${oneLine(path, 200)} is not a file under review`;
  if (!quote.trim()) return 'it quotes nothing';
  if (readQuote(quote).next().done) return 'the quote is too slight to identify the code';
  return `the quote is not in ${oneLine(path, 200)}`;
}
