import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import * as words from '../words/findings.ts';
import { dotted } from '../words/run.ts';
import { codeBlock, codeSpan, escapeLine, escapeProse, escapeText } from './escape.ts';
import { proofBlock } from './proof.ts';

export function findingBlocks(result: Result): string[] {
  const tally = words.severityTally(result) || words.noFindings(result);
  if (!tally) return [];
  const counting = result.findings.filter(({ counts }) => counts);
  return [`### Findings: ${tally}`, ...counting.flatMap((finding) => blocksOfFinding(finding, result))];
}

export function uncountedBlocks(result: Result): string[] {
  const items = result.findings.flatMap((finding) => {
    if (finding.counts) return [];
    const about = [
      finding.severity,
      escapeLine(finding.title),
      placeSpan(finding),
      escapeLine(words.whyNotCounted(finding, result)),
    ];
    return `- **${finding.id} ${finding.status.replace('_', '-')}** · ${dotted(about)}`;
  });
  return items.length > 0 ? ['### Not counted', items.join('\n')] : [];
}

export function waiverBlocks(result: Result): string[] {
  const waivers = words.waiversOf(result);
  return waivers
    ? ['### To dismiss a blocking finding', escapeLine(waivers.advice), codeBlock(waivers.yaml, 'yaml')]
    : [];
}

function blocksOfFinding(finding: FindingResult, result: Result): string[] {
  const code = words
    .excerptRows(finding.evidence)
    .map(({ number, mark, text, cited }) => `${mark}${cited ? '▸' : ' '}${number} │ ${text}`);
  const said = words
    .lastWords(finding)
    .map((response) => `${escapeText(words.stanceOf(response, result))}: ${escapeLine(response.reason)}`);
  return [
    `#### ${finding.id} · ${finding.severity.toUpperCase()} · ${escapeLine(finding.title)}`,
    dotted([placeSpan(finding), escapeText(words.tagsOf(finding, result))]),
    code.length > 0 ? codeBlock(code.join('\n'), 'diff') : '',
    escapeProse(finding.detail),
    proofBlock(finding.proof, result),
    fixBlock(finding.fix),
    ...words
      .alsoRaised(finding, result)
      .flatMap(({ lead, text, fix }) => [`**Also raised by** ${escapeLine(lead)}`, escapeProse(text), fixBlock(fix)]),
    [...said, ...words.triageNotes(finding).map(escapeLine)].map((line) => `- ${line}`).join('\n'),
  ];
}

function fixBlock(fix: string | null): string {
  return fix ? `**Fix:**\n${escapeProse(fix)}` : '';
}

function placeSpan(finding: FindingResult): string {
  return finding.path ? codeSpan(words.placeOf(finding)) : '';
}
