import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { labelOf } from './labels.ts';
import { BOLD_LEVEL, bare, type PlanLine, TEXT_LEVEL } from './lines.ts';

/** A line that may open a phase. */
export interface PhaseHeading {
  line: PlanLine;
  /** "phase", "step" and so on; empty for a heading with a number alone. */
  word: string;
  /** As the plan counts it: "2", "1.3", "b". Empty where it does not. */
  mark: string;
  title: string;
}

const WORDS = 'phase|milestone|stage|slice|sprint|iteration|part|pr|step|task';
const COUNTS = 'zero|one|two|three|four|five|six|seven|eight|nine|ten';
const APART = String.raw`(?=\s*(?:$|[:：.)(–—-]))`;
const NAMED = new RegExp(
  String.raw`^(?:[\d.]+\)?\s+)?(?:(${WORDS}|p(?=\d)|m(?=\d))[\s#-]*(\d+(?:\.\d+)*[a-z]?(?![\p{L}\d])|(?<=\s)(?:${COUNTS})\b|(?<=\s)(?:[ivx]+|[a-z])${APART})|(phase|slice|step)(?=\s*[:：]))(.*)$`,
  'iu',
);
const NUMBERED = /^(\d{1,2}(?:\.\d+)*)(?:[.):]\s*|\s+)(\S.*)$/;
const CONTAINER = /^(implementation( (plan|steps|phases))?|phases|steps|slices|milestones)$/i;
const PROSE =
  /^(overview|summary|introduction|background|context|motivation|problem( statement)?|requirements|assumptions|design|architecture|risks?( .*)?|open questions|notes|references|appendix.*|timeline|alternatives.*|future work|conclusion)$/i;

/** The lines that a reader would take for the starts of the phases. None when the plan is one piece. */
export function findPhaseHeadings(lines: readonly PlanLine[], name: string): PhaseHeading[] {
  const headings = lines.filter(({ kind }) => kind === 'heading');
  const named = pickNamed(withoutTitle(lines.flatMap(readNamed), headings));
  const numbered = pickNumbered(lines);
  const parents = new Set(named.map(({ line }) => numbered.findLast((one) => one.line.number < line.number)));
  const areSteps = named[0]?.word !== 'phase' && parents.size > 1 && levelOf(numbered) < levelOf(named);
  if (named.length > 0 && !areSteps) return requireDistinct(named, name);
  const contained = areSteps ? [] : pickContained(headings);
  if (contained.length > 1) return contained;

  const work = numbered.filter(({ line, title }) => !PROSE.test(title) && !labelOf(line));
  const isSectioned = numbered.some(({ title }) => PROSE.test(title));
  const hasFields = lines.some((line) => line.level > levelOf(work) && labelOf(line));
  if (isSectioned && work.length > 1 && !hasFields) {
    throw new CouncilError(
      `${name} does not say whether its numbered headings are phases or chapters: ${listed(numbered)}.`,
      'Begin the heading of each phase with "Phase 1", "Phase 2" and so on.',
    );
  }
  if (work.length > 1) return requireDistinct(work, name);
  return findLabelledParts(lines).map((line) => ({ line, word: '', mark: '', title: bare(line.text) }));
}

export function readNamed(line: PlanLine): PhaseHeading[] {
  if (line.kind === 'code' || line.kind === 'fence' || (line.level === TEXT_LEVEL && line.indent > 1)) return [];
  const [, counted, mark = '', alone, rest = ''] = NAMED.exec(bare(line.text)) ?? [];
  const word = (counted ?? alone)?.toLowerCase();
  // "Phase 2 depends on this" is a sentence.
  const isTitle = line.kind === 'heading' || /^\*\*[^*]+\*\*$/.test(line.text) || /^\s*($|[:：.)(–—-])/.test(rest);
  if (!word || !isTitle) return [];
  return [
    { line, word, mark: mark.toLowerCase(), title: rest.replace(/^(\s*\([^)]*\)(?=\s*[:：–—-]))?[\s:：.)–—-]*/, '') },
  ];
}

/** "# Phase 2 of the migration" above everything else names the document. */
function withoutTitle(found: PhaseHeading[], headings: readonly PlanLine[]): PhaseHeading[] {
  const [first, ...rest] = found;
  const isTitle = first?.line === headings[0] && headings.filter(({ level }) => level === 1).length === 1;
  return isTitle && first?.line.level === 1 && rest.filter(({ line }) => line.level <= BOLD_LEVEL).length > 1
    ? rest
    : found;
}

/** Headings before bold lines before list items; then "Phase" before other words; then the outermost. */
function pickNamed(found: PhaseHeading[]): PhaseHeading[] {
  const form = ({ line }: PhaseHeading): number => Math.max(line.level, BOLD_LEVEL - 1);
  const rank = ({ word }: PhaseHeading): number => WORDS.split('|').indexOf(word);
  const [lead] = found.toSorted(
    (a, b) =>
      form(a) - form(b) ||
      Number(b.word === 'phase') - Number(a.word === 'phase') ||
      a.line.level - b.line.level ||
      rank(a) - rank(b),
  );
  if (!lead) return [];
  const kin = found.filter(({ word }) => word === lead.word);
  const outer = kin.filter(({ line }) => line.level === lead.line.level);
  const isWithin = (inner: PhaseHeading, { mark }: PhaseHeading): boolean =>
    inner.mark.startsWith(mark) && !/^\d/.test(inner.mark.slice(mark.length));
  // A phase whose heading slipped to another level is still a phase, unless it is a part of one.
  const picked = kin.filter(
    (one) => outer.includes(one) || (one.line.level <= BOLD_LEVEL && !outer.some((other) => isWithin(one, other))),
  );
  const whole = picked.filter((one) => !picked.some(({ mark }) => mark !== '' && one.mark.startsWith(`${mark}.`)));
  return lead.line.level === TEXT_LEVEL && whole.length < 2 ? [] : whole;
}

function pickNumbered(lines: readonly PlanLine[]): PhaseHeading[] {
  const found = lines.flatMap((line): PhaseHeading[] => {
    const [, mark, title = ''] = (line.level <= BOLD_LEVEL && NUMBERED.exec(bare(line.text))) || [];
    return mark ? [{ line, word: '', mark, title }] : [];
  });
  const level = levelOf(found);
  return found.filter(({ line }) => line.level === level);
}

/** The sub-headings of a section such as "Implementation". */
function pickContained(headings: readonly PlanLine[]): PhaseHeading[] {
  const titleOf = ({ text }: PlanLine): string => NUMBERED.exec(bare(text))?.[2] ?? bare(text);
  const container = headings.find((line) => line.level > 1 && CONTAINER.test(titleOf(line)));
  if (!container) return [];
  const after = headings.slice(headings.indexOf(container) + 1);
  const end = after.findIndex(({ level }) => level <= container.level);
  return (end === -1 ? after : after.slice(0, end))
    .filter((line) => line.level === after[0]?.level && !labelOf(line) && !PROSE.test(titleOf(line)))
    .map((line) => ({ line, word: '', mark: '', title: titleOf(line) }));
}

/** Headings of one level, or else numbered items, of which several have files or checks of their own. */
function findLabelledParts(lines: readonly PlanLine[]): PlanLine[] {
  const kinds = [2, 3, 4].map(
    (depth) =>
      (line: PlanLine): boolean =>
        line.kind === 'heading' && line.level === depth,
  );
  for (const isPart of [...kinds, (line: PlanLine): boolean => line.kind === 'item' && /^\d/.test(line.raw)]) {
    const parts = new Set<PlanLine>();
    let part: PlanLine | null = null;
    for (const line of lines) {
      const field = labelOf(line)?.field;
      if (!field && isPart(line)) part = line;
      else if (line.kind === 'heading' && line.level <= (part?.level ?? 0)) part = null;
      else if (part && (field === 'paths' || field === 'verification')) parts.add(part);
    }
    if (parts.size < 2) continue;
    // A part between two others is a phase even without labels.
    const numbers = [...parts].map(({ number }) => number);
    const isWithin = ({ number }: PlanLine): boolean =>
      number >= Math.min(...numbers) && number <= Math.max(...numbers);
    return lines.filter((line) => isPart(line) && !labelOf(line) && bare(line.text) !== '' && isWithin(line));
  }
  return [];
}

function requireDistinct(openings: PhaseHeading[], name: string): PhaseHeading[] {
  const seen = new Map<string, PhaseHeading>();
  for (const opening of openings.filter(({ mark }) => mark !== '')) {
    const twin = seen.get(opening.mark);
    if (twin) {
      throw new CouncilError(
        `${name} numbers two phases alike: ${listed([twin, opening])}.`,
        'Give each phase a number of its own, or put a heading that is only a part of a phase one level deeper.',
      );
    }
    seen.set(opening.mark, opening);
  }
  return openings;
}

function levelOf(openings: readonly PhaseHeading[]): number {
  return openings.reduce((least, { line }) => Math.min(least, line.level), TEXT_LEVEL);
}

function listed(openings: readonly PhaseHeading[]): string {
  return openings
    .slice(0, 6)
    .map(({ line }) => `"${oneLine(bare(line.text), 50)}" (line ${line.number})`)
    .join(', ');
}
