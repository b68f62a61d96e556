import { oneLine, plain } from '../../common/text.ts';
import { codeBlock, escapeLine, escapeProse, escapeText } from '../../report/markdown/escape.ts';
import { proofBlock } from '../../report/markdown/proof.ts';
import { renderMarkdown } from '../../report/markdown/render.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import type { Result } from '../../report/result/result.ts';
import { tagsOf } from '../../report/words/findings.ts';
import { closeMarker, summaryMarker, summaryPrefix } from './markers.ts';
import type { Ending } from './threads.ts';

export interface Reviewed {
  /** The commit that the run reviewed, and the pull request's latest. */
  reviewed: string;
  head: string;
  /** The run took in work that the commit lacks. */
  hasUncommitted: boolean;
}

/** GitHub takes 65,536 characters. The rest is for the mark, and for what `disarm` adds. */
const LONGEST_BODY = 64_000;

const ENDINGS: Record<Ending, string> = {
  fixed: '✅ **Fixed** as of',
  dismissed: '**Dismissed** by a waiver, as of',
  withdrawn: '**Withdrawn** in the review of',
};

export function warningsOf(result: Result, { reviewed, head, hasUncommitted }: Reviewed): string[] {
  return [
    reviewed !== head && `The latest commit, ${head}, is not reviewed.`,
    result.subject.paths && 'This review covers only a part of the change.',
    hasUncommitted && 'This review takes in work that was not committed.',
  ].flatMap((warning) => warning || []);
}

export function summaryBody(result: Result, commits: Reviewed, warnings: string[], blobsUrl: string): string {
  const { reviewed: commit, hasUncommitted } = commits;
  // The lines of work that is not committed are other lines on the host.
  const options = { limit: LONGEST_BODY, commit, warnings, blobsUrl: hasUncommitted ? null : blobsUrl };
  return `${summaryMarker(summaryPrefix(result), commit)}\n${renderMarkdown(result, options)}`;
}

/** `suggestion` takes the place of the fix in words. */
export function inlineBody(marker: string, finding: FindingResult, result: Result, suggestion: string | null): string {
  const { severity, title, detail, fix } = finding;
  const advice = fix && `**Fix:**\n${escapeProse(plain(fix))}`;
  const parts = [escapeProse(plain(detail)), proofBlock(finding.proof, result), suggestion ?? advice];
  return [
    marker,
    `**${severity.toUpperCase()}** · ${escapeLine(oneLine(title, 300))}`,
    ...parts.map((part) => (part && part.length > LONGEST_BODY / 4 ? 'Too long to show here.' : part)),
    `<sub>council · ${escapeText(oneLine(tagsOf(finding, result), 300))}</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** With no line at all, a suggestion deletes; with an empty one it would leave a blank line. */
export function suggestionBlock(code: string, language: string): string {
  return code === '' ? `\`\`\`${language}\n\`\`\`` : codeBlock(code, language);
}

/** An earlier comment, folded under the word that its finding is over. */
export function closedBody(body: string, ending: Ending, commit: string): string {
  const [marker, rest] = closeMarker(body);
  return [marker, `${ENDINGS[ending]} ${commit}`, '<details><summary>The finding</summary>', rest, '</details>'].join(
    '\n\n',
  );
}
