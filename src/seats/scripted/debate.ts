import { cite, debateOf, isMended, listedIn, proofOf } from './faults.ts';
import { reviewAgain, scoresNow, stateOfFaults } from './review-again.ts';
import type { Debate, Voice } from './scripts.ts';
import { leadIn, type ScriptedTurn, showStep } from './turn.ts';

const NO_ANSWER = 'This voice is scripted and has no answer to your own words.';

/** A seat's answer in a council, or null where it has no script. Keys are in the order in which the room shows them. */
export async function debate(turn: ScriptedTurn): Promise<object | null> {
  const script = debateOf(turn);
  const voice = script?.voices[turn.seat];
  if (!script || !voice) return null;
  const isEdited = Object.values(script.faults).some((fault) => isMended(turn, fault));
  const isAsked = /^The user asks[:,]/m.test(turn.prompt);
  if (turn.stage === 'proof') return prove(turn, script);
  if (turn.stage === 'rebuttal') {
    await showStep(turn, isAsked ? 'reading the question' : "reading the other member's findings");
    if (isAsked) return { summary: `${NO_ANSWER} What its script adds:\n\n${addition(turn, script, voice)}` };
    const summary = isEdited ? 'I hold to what I said of the files as they are now.' : voice.rebuttal;
    return { summary, responses: respond(turn, script, voice) };
  }
  await leadIn(turn, isEdited || isAsked ? { ...voice, thinks: 'What has changed, and what still holds?' } : voice);
  if (turn.stage === 'opinion') return isEdited ? reviewAgain(turn, script, voice) : opine(turn, script, voice);
  const summary = isEdited ? stateOfFaults(turn, script) : voice.summary;
  return {
    summary: isAsked ? `${NO_ANSWER} Its summing-up stands.\n\n${summary}` : summary,
    responses: respond(turn, script, voice),
    scores: scoresNow(turn, script, voice),
    recommendations: voice.recommendations
      ?.filter(({ fault = '' }) => !isMended(turn, script.faults[fault]))
      .map(({ fault: _fault, ...advice }) => advice),
    choice: voice.choice,
  };
}

function opine(turn: ScriptedTurn, script: Debate, voice: Voice): object {
  const findings = voice.findings.map(({ fault: name, ...wording }) => {
    const fault = script.faults[name];
    // The other scripts are left for the user to ask for.
    const proof = fault && wording.severity === 'critical' ? proofOf(name, fault) : null;
    return { ...(fault && cite(turn, fault)), ...wording, proof };
  });
  return { summary: voice.summary, findings, scores: scoresNow(turn, script, voice), choice: voice.choice };
}

function respond(turn: ScriptedTurn, script: Debate, voice: Voice): object[] {
  return listedIn(turn, script).flatMap(({ finding, name, fault }) => {
    const response = voice.responses.find((one) => one.fault === name);
    if (!response || !fault || isMended(turn, fault)) return [];
    const { quote, reason, stance } = response;
    return { finding, ...(quote && cite(turn, fault, quote)), reason, stance };
  });
}

function addition(turn: ScriptedTurn, script: Debate, voice: Voice): string | undefined {
  const [only, ...others] = listedIn(turn, script);
  if (!only || others.length > 0) return voice.more;
  const isOwn = voice.findings.some(({ fault }) => fault === only.name);
  if (isMended(turn, only.fault)) return only.fault?.mend?.note;
  return isOwn ? only.fault?.more : `I did not raise ${only.finding}, and have nothing to add to it.`;
}

async function prove(turn: ScriptedTurn, script: Debate): Promise<object> {
  const listed = listedIn(turn, script);
  for (const { fault } of listed) if (fault?.path) await showStep(turn, `reading ${fault.path}`);
  const responses = listed.map(({ finding, name, fault }) => {
    if (/^Council ran your proofs/m.test(turn.prompt))
      return { finding, reason: 'My own script did not show the fault.', stance: 'withdraw' };
    if (!name || !fault) return { finding, reason: 'The demo has no script for this finding.', stance: 'unsure' };
    if (fault.line) return { finding, reason: fault.more, stance: 'withdraw' };
    const proof = proofOf(name, fault);
    const reason = proof ? 'The script runs the real code, with its packages faked.' : 'No run can show this.';
    return { finding, reason, stance: 'agree', proof };
  });
  return { summary: responses.map(({ finding, reason }) => `${finding}: ${reason}`).join('\n\n'), responses };
}
