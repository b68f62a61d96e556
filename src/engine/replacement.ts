import { Lexer, type Tokens } from 'marked';
import { plain } from '../common/text.ts';
import type { Evidence, Finding } from '../findings/finding.ts';
import { MASK } from '../subject/secrets/scan.ts';
import type { RunState } from './state.ts';

/** The code that a finding's fix puts in place of its cited lines. It is used unread, so any doubt gives null. */
export function replacementOf(finding: Finding, state: RunState): string | null {
  const [block, ...others] = Lexer.lex(finding.fix?.trim() ?? '');
  if (block?.type !== 'code' || others.length > 0 || finding.evidence.side === 'old') return null;
  // The cited lines are a cell's source, and the file's are JSON.
  if (finding.evidence.excerpt.some(({ cell }) => cell)) return null;
  const { text: code, lang = '' } = block as Tokens.Code;
  const cited = finding.evidence.excerpt.filter(({ cited }) => cited).map(({ text }) => text);
  const isHidden = [code, ...cited, ...replacedLines(finding.evidence)].some((text) => text.includes(MASK));
  const isDiff = /^(diff|patch)\b/i.test(lang);
  const isInert = plain(code) === code.replaceAll('\t', '  ');
  return !isHidden && !isDiff && isInert && code !== cited.join('\n') && isForTheseLines(finding, state) ? code : null;
}

/** What the excerpt has of the cited range, with any lines that the quote skips. */
export function replacedLines({ excerpt, line, endLine }: Evidence): string[] {
  const [first, last] = [line ?? 0, endLine ?? line ?? 0];
  return excerpt
    .filter(({ mark, number }) => mark !== '-' && number >= first && number <= last)
    .map(({ text }) => text);
}

function isForTheseLines({ fix, sources, evidence: { line, endLine } }: Finding, { turns }: RunState): boolean {
  // A merged finding may have its place from one seat and its fix from another.
  const source = sources.find((one) => one.fix === fix);
  if (source?.evidence.line !== line || source.evidence.endLine !== endLine) return false;
  // A seat may name five lines, replace them all, and quote only the first.
  const claim = turns.flatMap(({ answer }) => answer?.findings ?? []).find((claim) => claim.fix === fix);
  if (!claim) return false;
  return !claim.line || !claim.end_line || claim.end_line - claim.line === (endLine ?? 0) - (line ?? 0);
}
