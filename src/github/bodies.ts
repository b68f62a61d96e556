import { oneLine, plain } from '../common/text.ts';
import { codeBlock, escapeLine, escapeProse, escapeText } from '../report/markdown/escape.ts';
import { proofBlock } from '../report/markdown/proof.ts';
import { renderMarkdown } from '../report/markdown/render.ts';
import type { FindingResult } from '../report/result/findings.ts';
import type { Result } from '../report/result/result.ts';
import { tagsOf } from '../report/words/findings.ts';
import { findingMarker, summaryMarker } from './markers.ts';
import type { Pull } from './pull.ts';

/** GitHub takes 65,536 characters. The rest is for the mark and the lines around the report. */
const LONGEST_BODY = 64_000;

export function summaryBody(result: Result, { reviewed, head, hasUncommitted }: Pull): string {
  const warnings = [
    reviewed !== head && `The latest commit, ${head}, is not reviewed.`,
    result.subject.paths && 'This review covers only a part of the change.',
    hasUncommitted && 'This review takes in work that was not committed.',
  ].flatMap((warning) => (warning ? `> [!WARNING]\n> ${warning}` : []));
  const report = renderMarkdown(result, LONGEST_BODY);
  return [summaryMarker(result, reviewed), `Review of ${reviewed}`, ...warnings, report].join('\n\n');
}

export function inlineBody(finding: FindingResult, result: Result, replacement: string | null): string {
  const { severity, title, detail, fix } = finding;
  const advice = fix && `**Fix:**\n${escapeProse(plain(fix))}`;
  const parts = [
    escapeProse(plain(detail)),
    proofBlock(finding.proof, result),
    replacement === null ? advice : suggestion(replacement),
  ];
  return [
    findingMarker(finding),
    `**${severity.toUpperCase()}** · ${escapeLine(oneLine(title, 300))}`,
    ...parts.map((part) => (part && part.length > LONGEST_BODY / 4 ? 'Too long to show here.' : part)),
    `<sub>council · ${escapeText(oneLine(tagsOf(finding, result), 300))}</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** With no line at all, a suggestion deletes; with an empty one it would leave a blank line. */
function suggestion(code: string): string {
  return code === '' ? '```suggestion\n```' : codeBlock(code, 'suggestion');
}
