// Once a fault is mended, the scripted words about the subject are no longer true. These follow from the files instead.
import { cite, isMended, listedIn, raisedIn } from './faults.ts';
import { isMade } from './files.ts';
import type { Debate, Voice } from './scripts.ts';
import type { ScriptedTurn } from './turn.ts';

type Raised = Voice['findings'][number];

/** A member's opinion of a subject that has been edited. */
export function reviewAgain(turn: ScriptedTurn, script: Debate, voice: Voice): object {
  const listed = listedIn(turn, script);
  const responses = listed.flatMap(({ finding, fault }): object | [] => {
    if (!fault?.mend) return [];
    if (!isMended(turn, fault)) return { finding, reason: 'The line is as it was.', stance: 'agree' };
    const edit = fault.mend.edits.findLast((one) => isMade(turn, one));
    return {
      finding,
      ...(edit && cite(turn, fault, edit.put.split('\n').at(-1))),
      reason: fault.mend.note,
      stance: 'dispute',
    };
  });
  // A builder's edit of a document is reviewed by itself, and a carried finding is not raised twice.
  const isWhole = listed.length === 0 && !/^Subject: .*with the fix/m.test(turn.prompt);
  const open = isWhole ? openFindings(turn, script, voice.findings) : [];
  const findings = open.map(({ fault: name, ...wording }) => {
    const fault = script.faults[name];
    return { ...(fault && cite(turn, fault)), ...wording };
  });
  return { summary: stateOfFaults(turn, script), findings, responses, scores: scoresNow(turn, script, voice) };
}

export function stateOfFaults(turn: ScriptedTurn, script: Debate): string {
  const mended = Object.values(script.faults).flatMap((fault) => (isMended(turn, fault) && fault.mend?.note) || []);
  const open = openFindings(turn, script, raisedIn(script));
  const titles = new Map(open.toReversed().map(({ fault, title }) => [fault, title]));
  const list = (heading: string, lines: string[]): string => [heading, ...lines.map((line) => `- ${line}`)].join('\n');
  return [
    list('I read the files as they are now. **Mended:**', mended),
    open.length > 0 ? list('**Still there:**', [...titles.values()].reverse()) : 'Nothing that we upheld is left.',
  ].join('\n\n');
}

/** A score rises as the faults of its dimension are mended or, if none was filed there, as any are. */
export function scoresNow(turn: ScriptedTurn, script: Debate, { scores }: Voice): object[] {
  return scores.map(({ dimension, reason, score, mended }) => {
    const filed = raisedIn(script).filter((one) => one.dimension === dimension);
    const behind = filed.length > 0 ? filed : raisedIn(script);
    if (mended === undefined || !behind.some(({ fault }) => isMended(turn, script.faults[fault])))
      return { dimension, reason, score };
    return openFindings(turn, script, behind).every(({ severity }) => severity === 'low')
      ? { dimension, reason: 'What held it down is mended.', score: mended }
      : { dimension, reason: 'Part of what held it down is mended.', score: Math.round((2 * score + mended) / 3) };
  });
}

/** Those that are real, that nobody disputes, and that are still in the files. */
function openFindings(turn: ScriptedTurn, { faults, voices }: Debate, findings: Raised[]): Raised[] {
  const disputes = Object.values(voices).flatMap(({ responses }) =>
    responses.filter(({ stance }) => stance === 'dispute'),
  );
  return findings.filter(
    ({ fault }) =>
      faults[fault]?.mend && !disputes.some((one) => one.fault === fault) && !isMended(turn, faults[fault]),
  );
}
