import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import * as words from '../words/findings.ts';
import { dotted } from '../words/run.ts';
import { codeBlock, codeSpan, escapeLine, escapeProse, escapeText } from './escape.ts';
import type { Fold } from './fold.ts';
import { proofBlock } from './proof.ts';
import { type BlobsUrl, placeLink } from './table.ts';

export function findingsFold(result: Result, blobsUrl: BlobsUrl): Fold {
  const counting = result.findings.filter(({ counts }) => counts);
  return {
    title: `Code, reasons and fixes: ${words.severityTally(result)}`,
    blocks: counting.flatMap((finding) => blocksOfFinding(finding, result, blobsUrl)),
  };
}

export function uncountedFold(result: Result): Fold {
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
  return { title: `Not counted: ${items.length}`, blocks: [items.join('\n')] };
}

export function waiverFold(result: Result): Fold {
  const waivers = words.waiversOf(result);
  const blocks = waivers ? [escapeLine(waivers.advice), codeBlock(waivers.yaml, 'yaml')] : [];
  return { title: 'To dismiss a blocking finding', blocks };
}

function blocksOfFinding(finding: FindingResult, result: Result, blobsUrl: BlobsUrl): string[] {
  const code = words
    .excerptRows(finding.evidence)
    .map(({ number, mark, text, cited }) => `${mark}${cited ? '▸' : ' '}${number} │ ${text}`);
  const said = words
    .lastWords(finding)
    .map((response) => `${escapeText(words.stanceOf(response, result))}: ${escapeLine(response.reason)}`);
  return [
    `#### ${finding.id} · ${finding.severity.toUpperCase()} · ${escapeLine(finding.title)}`,
    dotted([placeLink(finding, result, blobsUrl, words.placeOf(finding)), escapeText(words.tagsOf(finding, result))]),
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
