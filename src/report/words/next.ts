import { WAIVER_FILE } from '../../subject/skip.ts';
import type { Result } from '../result/result.ts';
import { placeOf, waiversOf } from './findings.ts';

/** The finding to begin with. Empty where there is none, or where the answer to a question matters more. */
export function startWith({ findings, subject }: Result): string {
  const first = findings.find(({ counts, blocking }) => counts && blocking) ?? findings.find(({ counts }) => counts);
  if (!first || subject.kind === 'question') return '';
  return `Start with ${first.id}${first.path ? ` at ${placeOf(first)}` : ''}: ${first.title}`;
}

/** The commands that deal with a council's findings. Other workflows name theirs among their reasons. */
export function nextCommands(result: Result): string[] {
  const { run, kind, status, scripted, parent, ci, subject } = result;
  if (kind !== 'council' || status !== 'finished' || scripted || parent !== null || !startWith(result)) return [];
  if (ci) return waiversOf(result) ? [`If a finding is wrong, add its entry below to \`${WAIVER_FILE}\`.`] : [];
  return [
    ...(subject.head && subject.kind !== 'patch' ? [`\`council fix ${run}\` writes a patch for you to look at.`] : []),
    `\`council waive FINDING --run-id ${run} --reason "…"\` dismisses one that is wrong.`,
  ];
}
