import { oneLine } from '../../common/text.ts';
import type { Source } from '../../findings/finding.ts';
import { citedBeforeEdit, type Evidence, type Finding, locationOf, type Response } from '../../findings/finding.ts';
import type { ScriptRun } from '../../findings/proof.ts';

/** "F1 [high, security] src/a.ts:12: Title". */
export function findingHeadline({ id, severity, dimension, evidence, title }: Finding): string {
  const place = locationOf(evidence);
  return oneLine(`${id} [${severity}, ${dimension}] ${place ? `${place}: ` : ''}${title}`);
}

/** A finding for a seat's eyes. It never says who raised it. */
export function findingText(finding: Finding, code: 'quote' | 'excerpt'): string {
  const { evidence, detail } = finding;
  const lines = evidence.excerpt.filter(({ cited }) => cited || code === 'excerpt');
  const shown = lines.map(({ number, mark, text }) => `${number}${mark}${text}`);
  return [findingHeadline(finding), ...shown, citationProblem(evidence), editNote(finding), detail, proofText(finding)]
    .filter(Boolean)
    .join('\n');
}

/** A script beside its values: a run shows that behaviour differs, and only a reader can tell that it is a bug. */
export function proofText({ proof }: Pick<Finding, 'proof'>): string {
  if (!proof || proof.state === 'not_run' || (proof.carried && !proof.rerun)) return '';
  const { state, cause, script, base, rerun, change, passesWithFix } = proof;
  const now = rerun ?? change;
  const sideText = (side: string, run: ScriptRun | null): string | null =>
    run &&
    `${side}: ${run.result === 'broken' ? 'the script broke' : `expected ${run.expected}, actual ${run.actual}`}`;
  return [
    `Proof, run by council: ${state.replace('_', ' ')}${rerun ? ' in an earlier review' : ''}. ${cause ?? ''}`.trim(),
    sideText('Before the change', base),
    sideText(rerun ? 'Now' : 'With the change', now),
    now?.result === 'broken' || state === 'not_reproduced' ? now?.output && `Its output:\n${now.output}` : null,
    passesWithFix === null ? null : `With the suggested fix it ${passesWithFix ? 'passes' : 'still fails'}.`,
    `Command: ${script.command}`,
    ...script.files.map(({ path, content }) => `File ${path}:\n${content.trimEnd()}`),
  ]
    .filter(Boolean)
    .join('\n');
}

/** One seat's own words for a merged finding. */
export function sourceText({ severity, title, detail, fix }: Source, speaker: string): string {
  return `- ${speaker} raised it as ${severity}: ${[oneLine(title), detail, fix && `Fix: ${fix}`].filter(Boolean).join('\n')}`;
}

export function responseText({ stance, reason, severity, evidence, sameAs }: Response, speaker: string): string {
  const citation = evidence && evidence.state !== 'uncited' ? ` [${describeCitation(evidence)}]` : '';
  return `- ${speaker}: ${stance}${severity ? ` (as ${severity})` : ''}${sameAs ? `, same as ${sameAs}` : ''}. ${oneLine(reason)}${citation}`;
}

function editNote(finding: Finding): string | null {
  const before = citedBeforeEdit(finding);
  return (
    before &&
    `Edited since it was raised, so rule on whether that fixed it. It read: ${oneLine(before.quote ?? '', 400)}`
  );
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
