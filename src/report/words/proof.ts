import { oneLine } from '../../common/text.ts';
import type { ProofState, ScriptRun } from '../../findings/proof.ts';
import type { Subject } from '../../subject/subject.ts';
import type { ProofResult, ScriptRunResult } from '../result/proof.ts';

/** A proof in words, for every report and the room. */
export interface ProofWords {
  /** Such as "✓ reproduced". */
  label: string;
  /** `strong` where a run backs the finding, `weak` where one speaks against it. */
  tone: 'strong' | 'weak' | 'none';
  /** Such as ["on main", "1"]. Each value is one line of JSON. */
  values: [what: string, value: string][];
  /** What else there is to say, a line each. */
  notes: string[];
}

const LONGEST_VALUE = 160;
const CONTEXT = 30;

const STATES: Record<ProofState, Pick<ProofWords, 'label' | 'tone'>> = {
  reproduced: { label: '✓ reproduced', tone: 'strong' },
  shown: { label: '✓ shown', tone: 'strong' },
  not_reproduced: { label: '✗ not reproduced', tone: 'weak' },
  not_run: { label: 'proof not run', tone: 'none' },
};

const RERUNS: Record<ScriptRun['result'], Pick<ProofWords, 'label' | 'tone'>> = {
  right: { label: '✓ its proof passes', tone: 'none' },
  wrong: { label: '✓ its proof still fails', tone: 'strong' },
  broken: { label: 'its proof no longer runs', tone: 'weak' },
};

export function proofLabel({ state, carried, rerun }: ProofResult): Pick<ProofWords, 'label' | 'tone'> {
  if (rerun) return RERUNS[rerun.result];
  return carried ? { label: `${state.replace('_', ' ')} in an earlier review`, tone: 'none' } : STATES[state];
}

export function proofWords(proof: ProofResult, subject: Pick<Subject, 'description'>): ProofWords {
  const { state, cause, runs, carried, passes_with_fix: passes } = proof;
  const sides = sidesOf(proof, subject).filter(([, run]) => run.result !== 'broken');
  const values: ProofWords['values'] = [
    ...sides.slice(-1).map(([, run]): [string, string] => ['expected', run.expected_text ?? '']),
    ...sides.map(([side, run]): [string, string] => [side, run.actual_text ?? '']),
  ];
  return {
    ...proofLabel(proof),
    values: shortened(values),
    notes: [
      state === 'reproduced' && !carried && `${runs} of ${runs} runs`,
      !carried && cause && oneLine(cause, 400).replace(/\.$/, ''),
      passes !== null && `the suggested fix ${passes ? 'makes' : 'does not make'} it pass`,
    ].filter((note) => typeof note === 'string'),
  };
}

/** Long values are cut around the place where they begin to differ. */
function shortened(values: ProofWords['values']): ProofWords['values'] {
  const texts = values.map(([, text]) => text);
  const [first = ''] = texts;
  let shared = 0;
  while (shared < first.length && texts.every((text) => text[shared] === first[shared])) shared += 1;
  const from =
    shared > LONGEST_VALUE / 2 && shared < Math.max(...texts.map(({ length }) => length)) ? shared - CONTEXT : 0;
  return values.map(([what, text]) => {
    const end = from + LONGEST_VALUE;
    return [what, `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`];
  });
}

/** Each tree that the script ran on, by the name that the user knows it by. */
export function sidesOf(
  { base, change, rerun, carried }: ProofResult,
  { description }: Pick<Subject, 'description'>,
): [side: string, run: ScriptRunResult][] {
  const baseName = / → (\S+)$/.exec(description)?.[1] ?? 'the base';
  const sides: [string, ScriptRunResult | null][] = [
    [`on ${oneLine(baseName, 40)}`, base],
    [carried ? 'at the last review' : 'on this change', change],
    ['on this change', rerun],
  ];
  return sides.flatMap(([side, run]) => (run ? [[side, run]] : []));
}

/** The label, the values and the notes as plain lines. */
export function proofLines(proof: ProofResult, subject: Pick<Subject, 'description'>): string[] {
  const { label, values, notes } = proofWords(proof, subject);
  return [label, values.map((pair) => pair.join(' ')).join('   '), ...notes].filter(Boolean);
}

/** The script's command and files, and then what it printed on each side. */
export function proofListings(
  proof: ProofResult,
  subject: Pick<Subject, 'description'>,
): { title: string; text: string; path?: string }[] {
  return [
    { title: 'Command', text: proof.script.command },
    ...proof.script.files.map(({ path, content }) => ({ title: oneLine(path, 120), text: content.trimEnd(), path })),
    ...sidesOf(proof, subject).map(([side, { output }]) => ({ title: `Output ${side}`, text: output.trimEnd() })),
  ].filter(({ text }) => text !== '');
}
