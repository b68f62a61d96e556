import type { RunState } from '../../src/engine/state.ts';
import type { Finding } from '../../src/findings/finding.ts';
import { proofResult } from '../../src/report/result/proof.ts';
import type { ProofWords } from '../../src/report/words/proof.ts';
import { proofLabel, proofListings, proofWords } from '../../src/report/words/proof.ts';
import type { Subject } from '../../src/subject/subject.ts';
import type { Highlighter } from '../text/highlight.ts';
import type { Tone } from '../text/paint.ts';
import type { Row } from '../text/row.ts';
import { clip, fit, joined, span, widthOf } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

const TONES: Record<ProofWords['tone'], Tone> = { strong: 'good', weak: 'warn', none: 'muted' };
const MOST_LINES = 200;

/** "✓ reproduced", or nothing. */
export function proofBadge(finding: Finding): Row {
  const proof = proofResult(finding);
  const words = proof && proofLabel(proof);
  return words ? [span(words.label, TONES[words.tone])] : [];
}

/** What the script gave on each side. */
export function proofValueRows(finding: Finding, subject: Subject, width: number): Row[] {
  const proof = proofResult(finding);
  if (!proof) return [];
  const { values, notes } = proofWords(proof, subject);
  const column = Math.max(0, ...values.map(([what]) => widthOf([span(what)]))) + 2;
  return [
    ...wrap(joined([proofBadge(finding), ...notes.map((note) => [span(note, 'muted')])]), width),
    ...values.flatMap(([what, value]) => wrap([span(value)], width, fit([span(what, 'muted')], column))),
  ];
}

/** The script and its output, a block each. */
export function proofListingRows(finding: Finding, subject: Subject, highlight: Highlighter, width: number): Row[][] {
  const proof = proofResult(finding);
  const side = [span('│ ', 'muted')];
  return (proof ? proofListings(proof, subject) : []).map(({ title, text, path }) => [
    clip([span(title, 'blue')], width),
    ...text
      .split('\n', MOST_LINES)
      .flatMap((line) => wrap(path ? highlight(line, path) : [span(line)], width, side, side)),
  ]);
}

/** The scripts that are running. */
export function provingRows({ proofTasks, status }: RunState): Row[] {
  const running = status === 'running' ? proofTasks.filter(({ result }) => result === null) : [];
  const [first] = running;
  const more = running.length > 1 ? ` and ${running.length - 1} more` : '';
  return first ? [[span(' ● proving ', 'accent', 'bold'), span(first.title), span(more, 'muted')]] : [];
}
