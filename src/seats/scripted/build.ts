import { launch } from '../../process/launch.ts';
import { seatEnvironment } from '../environment.ts';
import { identify } from './faults.ts';
import { lineOf, makeEdit, textOf } from './files.ts';
import { BUILDS, type Fault, readBuild, readDebates } from './scripts.ts';
import { leadIn, type ScriptedTurn, showStep } from './turn.ts';

const CHANGELOG = 'CHANGELOG.md';

/** Mends the findings of a fix's brief, one after the other. */
export async function fix(turn: ScriptedTurn): Promise<object> {
  const debates = [...readDebates().values()];
  const lines = ['What I did about each finding:'];
  for (const section of turn.prompt.split(/^## (?=F\d+ )/m).slice(1)) {
    const { finding, fault } = identify(section.split(' ', 1).join(''), section, debates);
    lines.push(`- **${finding}** ${fault ? await mend(turn, fault) : 'Left: the demo has no script for it.'}`);
  }
  return { summary: lines.join('\n') };
}

/** A builder's turn in a phase run or a pair: the last one of the script that the conversation has called for. */
export async function build(turn: ScriptedTurn): Promise<object | null> {
  const script = BUILDS.flatMap((name) => readBuild(name).turns).findLast(({ when }) => turn.heard.includes(when));
  if (!script) return null;
  await leadIn(turn, script);
  let hasWritten = false;
  for (const edit of script.edits) hasWritten = (await makeEdit(turn, edit)) || hasWritten;
  const verification = [];
  for (const command of turn.commands ?? []) verification.push({ command, result: await check(turn, command) });
  // As after a whisper, which gets a turn of its own.
  const summary = hasWritten ? script.answer.summary : 'My scripted edits are made already, so I changed nothing.';
  return { ...script.answer, summary, verification, acks: acksOf(turn) };
}

/** The first review of the script whose findings are really in the work. */
export async function review(turn: ScriptedTurn): Promise<object | null> {
  const script = BUILDS.flatMap((name) => readBuild(name).reviews).find(
    ({ when, findings }) =>
      turn.prompt.includes(when) && findings.every(({ path, quote }) => lineOf(turn, path, quote)),
  );
  if (!script) return null;
  await leadIn(turn, script);
  const findings = script.findings.map((one) => ({ line: lineOf(turn, one.path, one.quote), ...one }));
  const { summary, ...rest } = script.answer;
  return { summary, findings, ...rest, acks: acksOf(turn) };
}

async function mend(turn: ScriptedTurn, { path, mend: script }: Fault): Promise<string> {
  await showStep(turn, `reading ${path}`);
  if (!script) return `Left: the line that it cites is not in ${path}.`;
  for (const edit of script.edits) await makeEdit(turn, edit);
  if (script.edits.some((edit) => !lineOf(turn, edit.path, edit.put))) return 'Left: the scripted edit no longer fits.';
  const log = textOf(turn, CHANGELOG);
  if (log && !log.includes(script.note))
    await makeEdit(turn, { path: CHANGELOG, find: log, put: `${log}- ${script.note}\n` });
  return script.note;
}

async function check(turn: ScriptedTurn, command: string): Promise<'passed' | 'failed'> {
  await showStep(turn, `running ${command}`);
  const child = launch({ command: [command], cwd: turn.folder, env: seatEnvironment(null), shell: true });
  const stop = (): void => void child.stop();
  turn.signal.addEventListener('abort', stop);
  child.stdin.end();
  child.stdout.resume();
  const { code } = await child.exited;
  turn.signal.removeEventListener('abort', stop);
  return code === 0 ? 'passed' : 'failed';
}

/** Only the other seat's messages are in the script. */
function acksOf({ prompt }: ScriptedTurn): object[] {
  const due = prompt.matchAll(/^(?:- (M\d+) \(ack it\)|(M\d+): (\w+) from )/gm);
  return Array.from(due, ([, order, message, kind]) => ({
    message: order ?? message,
    reason:
      order || kind === 'note' ? 'This voice is scripted and cannot act on your words.' : 'Checked against the code.',
    status: 'considered',
  }));
}
