import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { noteUnlabelled, readCommands, readMustPass } from './commands.ts';
import { type Field, labelOf, sortIntoFields } from './labels.ts';
import { BOLD_LEVEL, bare, type PlanLine, readLines } from './lines.ts';
import { findPhaseHeadings, type PhaseHeading, readNamed } from './outline.ts';
import { readEntries, readPaths } from './values.ts';

export interface Phase {
  /** `phase-2`, by the plan's own count where it has one. */
  id: string;
  title: string;
  goal: string;
  /** None means that the plan sets no bounds. */
  allowed_paths: string[];
  verification: string[];
  acceptance_criteria: string[];
  non_goals: string[];
  /** Its part of the plan, word for word. */
  text: string;
}

export interface ParsedPlan {
  title: string;
  phases: Phase[];
  /** All that stands outside the phases. */
  context: string;
  /** Those of the whole plan, which are part of `context` too. */
  non_goals?: string[];
  /** What a reader might expect and will not get. */
  notes: string[];
}

const CLOSING =
  /^\*\*(final|overall|roll(out|back)|notes|risks|open questions|appendix|summary|next steps|future)[^*]*\*\*:?$/i;
const LONGEST_LINE = 10_000;
const MOST_HEADINGS = 2000;

export function parsePlan(markdown: string, name: string): ParsedPlan {
  const lines = readLines(markdown);
  requireReadable(lines, name);
  const openings = findPhaseHeadings(lines, name);
  const heading = lines.find((line) => line.kind === 'heading');
  const isTitle = heading && !labelOf(heading) && heading !== openings[0]?.line;
  const title = oneLine(isTitle ? bare(heading.text) : name, 120);
  if (openings.length === 0) {
    const notes = ['No heading such as "## Phase 1" divides the plan, so all of it is one phase.'];
    return { title, phases: [readPhase('phase-1', title, lines, notes)], context: '', non_goals: [], notes };
  }

  const sections = cutSections(lines, openings);
  const isCounted = openings.every(({ mark }) => mark !== '');
  const notes: string[] = [];
  const phases = openings.map(({ mark, title, line }, index) =>
    readPhase(
      `phase-${isCounted ? mark : index + 1}`,
      oneLine(title || bare(line.text), 120),
      sections[index] ?? [],
      notes,
    ),
  );
  const inPhases = new Set(sections.flat());
  const outside = lines.filter((line) => !inPhases.has(line));
  const start = openings[0]?.line.number ?? 0;
  const commandsOf = (part: PlanLine[]): string[] => {
    const read = readCommands(sortIntoFields(part).verification);
    notes.push(...read.notes);
    return read.commands;
  };
  const opening = commandsOf(outside.filter(({ number }) => number < start));
  const closing = commandsOf(outside.filter(({ number }) => number > start));
  for (const phase of phases.filter(({ verification }) => verification.length === 0)) {
    phase.verification = [...new Set([...opening, ...(phase === phases.at(-1) ? closing : [])])];
  }
  const unused = [...new Set([...opening, ...closing])]
    .filter((command) => !phases.some(({ verification }) => verification.includes(command)))
    .map((command) => `\`${oneLine(command, 100)}\` stands outside the phases, and none of them runs it.`);
  const nonGoals = readEntries(sortIntoFields(outside).nonGoals);
  return { title, phases, context: textOf(outside), non_goals: nonGoals, notes: [...notes, ...unused] };
}

function requireReadable(lines: readonly PlanLine[], name: string): void {
  if (lines.every(({ kind }) => kind === 'blank')) {
    throw new CouncilError(`${name} is empty.`, 'Write the plan in Markdown, with a heading for each phase.');
  }
  const long = lines.find(({ raw }) => raw.length > LONGEST_LINE);
  if (long) throw new CouncilError(`${name}:${long.number} is over 10,000 characters long.`, 'Break the line up.');
  if (lines.filter((line) => line.level <= BOLD_LEVEL || readNamed(line).length > 0).length > MOST_HEADINGS) {
    throw new CouncilError(`${name} has over 2,000 headings.`, 'Split it into several plans.');
  }
  const fences = lines.filter(({ kind }) => kind === 'fence');
  if (fences.length % 2 === 1) {
    throw new CouncilError(
      `${name}:${fences.at(-1)?.number} opens a code fence that never closes, so what follows it is unclear.`,
      'Close the fence.',
    );
  }
}

/** A phase ends at the next, or at a heading as high as its own that is neither one of its steps nor one of its fields. */
function cutSections(lines: readonly PlanLine[], openings: readonly PhaseHeading[]): PlanLine[][] {
  const flatFields = new Set<Field>();
  return openings.map(({ line: opening }, index) => {
    const next = openings[index + 1]?.line.number;
    const body = lines.slice(opening.number, next === undefined ? undefined : next - 1);
    const end = body.findIndex((line) => {
      if (line.level > opening.level) return false;
      if (line.level >= BOLD_LEVEL) {
        // A bold "Notes" that earlier phases have too belongs to the phase.
        const closes = next === undefined && line.kind === 'bold' && CLOSING.test(line.text);
        return closes && lines.find(({ text }) => text === line.text) === line;
      }
      if (line.level === opening.level && readNamed(line).length > 0) return false;
      const field = labelOf(line)?.field;
      if (field && next !== undefined) flatFields.add(field);
      return !field || !flatFields.has(field);
    });
    return [opening, ...(end === -1 ? body : body.slice(0, end))];
  });
}

/** Adds to `notes` what looks like a command and is not run. */
function readPhase(id: string, title: string, lines: readonly PlanLine[], notes: string[]): Phase {
  const fields = sortIntoFields(lines);
  const [listed, mustPass] = [readCommands(fields.verification), readMustPass(fields.acceptance)];
  const verification = [...new Set([...listed.commands, ...mustPass.commands])];
  notes.push(
    ...listed.notes,
    ...mustPass.notes,
    ...noteUnlabelled([...fields.other, ...fields.acceptance], verification),
  );
  const isProse = (line: PlanLine): boolean =>
    line.kind === 'text' && !line.text.startsWith('|') && readNamed(line).length === 0;
  const [lead] = readEntries(fields.other.filter(isProse));
  return {
    id,
    title,
    goal: readEntries(fields.goal).join(' ') || lead || title,
    allowed_paths: readPaths(fields.paths),
    verification,
    acceptance_criteria: [...readEntries(fields.acceptance), ...readEntries(listed.prose)],
    non_goals: readEntries(fields.nonGoals),
    text: textOf(lines),
  };
}

function textOf(lines: readonly PlanLine[]): string {
  return lines
    .map(({ raw }) => raw)
    .join('\n')
    .trim();
}
