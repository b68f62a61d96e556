import { oneLine } from '../../common/text.ts';
import type { Subject, SubjectFile, Workspace } from '../../subject/subject.ts';
import { citedLines } from '../code.ts';
import { type Citation, type Evidence, failedEvidence, type Site } from '../finding.ts';
import { findEdited } from './edited.ts';
import type { LineRange } from './passage.ts';
import { findMatches, type Match, matchLines, type Passage, passagesOf } from './passage.ts';
import { createResolver, splitLine } from './paths.ts';
import { excerptOf, type Placement, pickPlacement, placeMatch } from './placement.ts';
import { isMarkedRemoved, type Reading, readQuote, squash } from './quote.ts';
import { isSameSite, siteOf, spellSite } from './site.ts';

export interface Checker {
  check(citation: Citation): Evidence;
  /** Where an earlier review's quote stands now, on the same side of the diff. It fails when that code has changed. */
  follow(evidence: Evidence): Evidence;
  /** What became of quoted lines that have changed, if they can still be recognised. */
  followEdit(evidence: Evidence): Evidence | null;
  /** Lines that the user has pointed at. Null when the file has no such lines. */
  at(path: string, lines: LineRange): Evidence | null;
}

const UNCITED: Evidence = {
  ...failedEvidence({ path: null, line: null, quote: null }, ''),
  state: 'uncited',
  problem: null,
};

export function createChecker(subject: Subject, workspace: Pick<Workspace, 'read' | 'paths' | 'placesIn'>): Checker {
  if (subject.kind === 'question')
    return { check: () => UNCITED, follow: () => UNCITED, followEdit: () => null, at: () => null };
  const files = new Map(subject.files.map((file) => [file.path, file]));
  const resolve = createResolver(subject.files, () => workspace.paths());
  const passages = new Map<string, Passage[]>();

  // A document is all in its hunk, and a patch need not fit the tree.
  const hasText = (file?: SubjectFile): boolean => !file || (subject.kind === 'change' && file.status !== 'deleted');

  function withCells(evidence: Evidence, path: string): Evidence {
    const file = files.get(path);
    const places = file?.notebook ?? { old: [], new: hasText(file) ? workspace.placesIn?.(path) : undefined };
    const excerpt = evidence.excerpt.map((line) => {
      const place = places[line.mark === '-' ? 'old' : 'new']?.[line.number - 1];
      return place ? { ...line, cell: place.cell, fileLine: place.line } : line;
    });
    return { ...evidence, excerpt };
  }

  function passagesIn(path: string): Passage[] {
    const file = files.get(path);
    const known = passages.get(path) ?? passagesOf(file?.hunks ?? [], hasText(file) ? workspace.read(path) : null);
    passages.set(path, known);
    return known;
  }

  function locate(
    paths: string[],
    quote: string,
    line: number | null,
    side?: Evidence['side'],
    site?: Site,
    readings: Iterable<Reading> = readQuote(quote),
  ): Evidence | null {
    for (const reading of readings) {
      const found = paths.flatMap((path) =>
        passagesIn(path).flatMap((passage) => findMatches(passage, reading).map((match) => placeMatch(path, match))),
      );
      const allowed = found.filter((place) => side === undefined || place.side === side);
      const best = pickAt(allowed, line, site);
      if (best) return withCells(evidenceAt(best, quote, subject), best.path);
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

  function pathsFor({ path: cited, side }: Evidence): string[] {
    const paths = resolve(cited ?? '').filter((path) => side === 'old' || files.get(path)?.status !== 'deleted');
    // Git knows only the base's name for a file, so one that is gone may be any of the changed ones now.
    return paths.length > 0 ? paths : [...files.keys()];
  }

  function follow(earlier: Evidence): Evidence {
    if (earlier.state === 'failed') return check(earlier);
    const { quote, line, side } = earlier;
    return (
      locate(pathsFor(earlier), quote ?? '', line, side, citedLines(earlier)[0]?.site, readingsToFollow(earlier)) ??
      failedEvidence(earlier, 'the quoted code has changed')
    );
  }

  function followEdit(earlier: Evidence): Evidence | null {
    if (earlier.side === 'old') return null;
    const found = pathsFor(earlier).flatMap((path) =>
      files.has(path) ? findEdited(passagesIn(path), earlier).map((match) => placeMatch(path, match)) : [],
    );
    const best = pickAt(found, earlier.line, citedLines(earlier)[0]?.site);
    return best ? evidenceAt(best, quoteOf(best.match), subject) : null;
  }

  function at(path: string, lines: LineRange): Evidence | null {
    const match = matchLines(passagesIn(path), files.get(path)?.hunks ?? [], lines);
    return match && withCells(evidenceAt(placeMatch(path, match), tellingQuote(match), subject), path);
  }

  return { check, follow, followEdit, at };
}

/** Lines that were quoted as they stood, one after the other, are not found again in pieces. */
function readingsToFollow({ quote, excerpt }: Evidence): Reading[] {
  const readings = [...readQuote(quote ?? '')];
  const cited = excerpt.filter((line) => line.cited);
  const run = excerpt.slice(
    excerpt.findIndex((line) => line.cited),
    excerpt.findLastIndex((line) => line.cited) + 1,
  );
  const text = run.length === cited.length ? squash(run.map((line) => line.text).join('')) : '';
  const unbroken = readings.filter(({ whole, parts: [part = ''] }) => whole && text.includes(part));
  return unbroken.length > 0 ? unbroken : readings;
}

function quoteOf({ passage, cited }: Match): string {
  return cited.map((index) => passage.rows[index]?.text).join('\n');
}

/** A brace or a blank line could not be found again in the next review, so its quote takes in the lines around it. */
function tellingQuote({ passage: { rows }, cited }: Match): string {
  const [first = 0, last = 0] = [cited[0], cited.at(-1)];
  for (let reach = 0; ; reach++) {
    const quote = rows
      .slice(Math.max(0, first - reach), last + reach + 1)
      .map(({ text }) => text)
      .join('\n');
    if (!readQuote(quote).next().done || reach >= rows.length) return quote;
  }
}

/** Of several copies, the one that was cited need no longer be the nearest to its old line. */
function pickAt(places: Placement[], line: number | null, site?: Site): Placement | undefined {
  const same = site && places.length > 1 ? places.filter((place) => standsAt(place, site)) : [];
  return pickPlacement(same.length > 0 ? same : places, line);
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
