import { plain } from '../common/text.ts';
import type { RunState } from '../engine/state.ts';
import { blocksOf } from '../report/prose.ts';
import type { FindingResult } from '../report/result/findings.ts';
import { MASK } from '../subject/secrets/scan.ts';

/** The code that replaces a finding's cited lines. It can be committed with one click, so any doubt gives null. */
export function replacementOf(finding: FindingResult, state: RunState): string | null {
  const [block, ...others] = blocksOf(finding.fix ?? '');
  if (block?.kind !== 'code' || others.length > 0 || finding.evidence.side === 'old') return null;
  const code = block.lines.join('\n');
  const cited = finding.evidence.excerpt.filter(({ cited }) => cited).map(({ text }) => text);
  const isHidden = [code, ...cited].some((text) => text.includes(MASK));
  const isDiff = /^\s*[`~]+ *(diff|patch)\b/i.test(finding.fix ?? '');
  const isInert = plain(code) === code.replaceAll('\t', '  ');
  return !isHidden && !isDiff && isInert && code !== cited.join('\n') && isForTheseLines(finding, state) ? code : null;
}

function isForTheseLines({ id, fix, line, end_line }: FindingResult, { kind, findings, turns }: RunState): boolean {
  // Only these prompts ask that a fenced fix be an exact replacement.
  if (!['council', 'verify', 'rail'].includes(kind)) return false;
  // A merged finding may have its place from one seat and its fix from another.
  const source = findings.find((finding) => finding.id === id)?.sources.find((source) => source.fix === fix);
  if (source?.evidence.line !== line || source.evidence.endLine !== end_line) return false;
  // A seat may name five lines, replace them all, and quote only the first.
  const claim = turns.flatMap(({ answer }) => answer?.findings ?? []).find((claim) => claim.fix === fix);
  if (!claim) return false;
  return !claim.line || !claim.end_line || claim.end_line - claim.line === (end_line ?? 0) - (line ?? 0);
}
