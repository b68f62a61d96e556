import { oneLine } from '../../common/text.ts';
import { type Evidence, type Finding, locationOf, type Response } from '../../findings/finding.ts';

/** "F1 [high, security] src/a.ts:12: Title". */
export function findingHeadline({ id, severity, dimension, evidence, title }: Finding): string {
  const folders = locationOf(evidence);
  return oneLine(`${id} [${severity}, ${dimension}] ${folders ? `${folders}: ` : ''}${title}`);
}

/** A finding for a seat's eyes. It never says who raised it. */
export function findingText(finding: Finding, code: 'quote' | 'excerpt'): string {
  const { evidence, detail } = finding;
  const lines = evidence.excerpt.filter(({ cited }) => cited || code === 'excerpt');
  const shown = lines.map(({ number, mark, text }) => `${number}${mark}${text}`);
  return [findingHeadline(finding), ...shown, citationProblem(evidence), detail].filter(Boolean).join('\n');
}

export function responseText({ stance, reason, severity, evidence }: Response, speaker: string): string {
  const citation = evidence && evidence.state !== 'uncited' ? ` [${describeCitation(evidence)}]` : '';
  return `- ${speaker}: ${stance}${severity ? ` (as ${severity})` : ''}. ${oneLine(reason)}${citation}`;
}

/** What is wrong with a citation, or null. */
function citationProblem({ state, problem, quote }: Evidence): string | null {
  if (state === 'outside') return 'Citation check: the quoted code is outside the change.';
  return state === 'failed'
    ? `Citation check failed: ${problem}${quote ? ` (quoted: ${oneLine(quote, 200)})` : ''}`
    : null;
}

function describeCitation(evidence: Evidence): string {
  if (evidence.state === 'failed') return `its citation failed: ${evidence.problem}`;
  return oneLine(`checked: ${locationOf(evidence)} ${evidence.quote}`, 300);
}
