import { isAtLeast } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';
import { isGrave } from '../blocking.ts';
import { citedLines, lineDigest } from '../code.ts';
import { isSameSite } from '../evidence/site.ts';
import { claimedSeverity, type Finding, type Site } from '../finding.ts';
import { describeIssue, isSameIssue } from '../issue.ts';
import type { Waiver } from './file.ts';

/** Gives the waivers that cover a finding: the same code in the same place, the same issue, and no graver. */
export function createMatcher(waivers: readonly Waiver[], subject: Subject): (finding: Finding) => Waiver[] {
  const files = new Map(subject.files.map((file) => [file.path, file]));
  const current = waivers.filter((waiver) => waiver.subject === undefined || waiver.subject === subject.id);

  return (finding) => {
    const { floor, evidence } = finding;
    const file = files.get(evidence.path ?? '');
    const inFile = current
      .filter(({ path = null }) => path === evidence.path || (path !== null && path === file?.oldPath))
      .filter(({ severity }) => severity === undefined || isAtLeast(severity, claimedSeverity(finding)));
    if (floor) return inFile.filter(({ check }) => check === `${floor.check} ${floor.digest}`);
    return inFile.filter(
      (waiver) => coversPlace(waiver, finding) && stillStands(waiver, finding, file) && coversIssue(waiver, finding),
    );
  };
}

function coversPlace({ code, place, issue }: Waiver, finding: Finding): boolean {
  if (code === undefined) return true;
  const waived = code.split(' ');
  const places = place?.split(' ') ?? [];
  const isAt = (waivedAt: string | undefined, site: Site | undefined): boolean => {
    if (!site) return true;
    if (waivedAt !== undefined) return isSameSite(waivedAt, site);
    // An entry with no place cannot say which copy it meant, so there it takes its very words to hide a blocker.
    return site.copies === 'none' || !isGrave(finding) || issue === describeIssue(finding);
  };
  return citedLines(finding.evidence).some((line) => {
    const cited = lineDigest(line);
    return waived.some((one, index) => one === cited && isAt(places[index], line.site));
  });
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
