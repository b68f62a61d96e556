import { oneLine } from '../../common/text.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';
import { citedLines, lineDigest } from '../code.ts';
import type { Finding } from '../finding.ts';
import { describeIssue, isSameIssue } from '../issue.ts';
import type { Waiver } from './file.ts';

/** Gives the waivers that cover a finding: the same file, the same code and the same issue. */
export function createMatcher(waivers: readonly Waiver[], subject: Subject): (finding: Finding) => Waiver[] {
  const files = new Map(subject.files.map((file) => [file.path, file]));
  const current = waivers.filter((waiver) => waiver.subject === undefined || waiver.subject === subject.id);

  return (finding) => {
    const { floor, evidence } = finding;
    const file = files.get(evidence.path ?? '');
    const inFile = current.filter(
      ({ path = null }) => path === evidence.path || (path !== null && path === file?.oldPath),
    );
    if (floor) return inFile.filter(({ check }) => check === `${floor.check} ${floor.digest}`);
    const cited = inFile.length > 0 ? citedLines(evidence).map(lineDigest) : [];
    return inFile
      .filter(({ code }) => code === undefined || cited.some((line) => code.includes(line)))
      .filter((waiver) => stillStands(waiver, finding, file) && coversIssue(waiver, finding));
  };
}

/** Seats quote more or less of the same code, so a waived line may stand beside the new quote rather than in it. */
function stillStands({ code, subject }: Waiver, { evidence }: Finding, file: SubjectFile | undefined): boolean {
  if (code === undefined) return subject !== undefined;
  const waived = code.split(' ');
  const near = new Set(evidence.excerpt.map(lineDigest));
  const further = waived.filter((line) => !near.has(line));
  if (further.length === 0) return true;
  const diff = file?.hunks.flatMap(({ lines }) => lines) ?? [];
  const standing = new Set(diff.map((line) => lineDigest({ mark: line.charAt(0), text: line.slice(1) })));
  return further.every((line) => standing.has(line));
}

/** Only the finding's own wording is compared, so that a waived source cannot hide a graver one merged with it. */
function coversIssue({ title, issue, dimension }: Waiver, finding: Finding): boolean {
  if (issue === undefined) return false;
  // A title made of the code's own words leaves nothing else to compare.
  if (title.toLowerCase() === oneLine(finding.title).toLowerCase()) return true;
  return isSameIssue(issue, describeIssue(finding), dimension === finding.dimension);
}
