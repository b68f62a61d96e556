import { isMade, lineOf } from './files.ts';
import { type Debate, type Fault, readDebates, type Voice } from './scripts.ts';
import type { ScriptedTurn } from './turn.ts';

/** A finding in a prompt. The engine gives out the numbers, so its title says which fault it is. */
export interface Listed {
  finding: string;
  /** Null for one that the script does not know, such as the user's own. */
  name: string | null;
  fault: Fault | null;
}

/** The debate whose request the conversation is about. */
export function debateOf({ heard }: ScriptedTurn): Debate | undefined {
  return [...readDebates().values()].find(({ request, also }) =>
    [request, ...also].some((one) => heard.includes(`# The request\n${one}\n`)),
  );
}

/** The findings whose headlines stand in the prompt. */
export function listedIn({ prompt }: ScriptedTurn, debate: Debate): Listed[] {
  const headlines = new Map(Array.from(prompt.matchAll(/^(F\d+) \[.*/gm), ([line, finding = '']) => [finding, line]));
  return Array.from(headlines, ([finding, line]) => identify(finding, line, [debate]));
}

export function identify(finding: string, text: string, debates: Debate[]): Listed {
  for (const debate of debates) {
    const name = raisedIn(debate).find(({ title }) => text.includes(title))?.fault;
    if (name) return { finding, name, fault: debate.faults[name] ?? null };
  }
  return { finding, name: null, fault: null };
}

export function raisedIn({ voices }: Debate): Voice['findings'] {
  return Object.values(voices).flatMap(({ findings }) => findings);
}

/** Read from the seat's folder, so it holds whoever made the edit. */
export function isMended(turn: ScriptedTurn, fault: Fault | null | undefined): boolean {
  if (!fault?.mend || !fault.path || !fault.quote) return false;
  return lineOf(turn, fault.path, fault.quote) === null || fault.mend.edits.every((edit) => isMade(turn, edit));
}

/** A citation in the fault's file: of its own line, unless another quote is given. */
export function cite(turn: ScriptedTurn, { path, line, quote: own }: Fault, quote = own): object {
  return path && quote ? { path, line: lineOf(turn, path, quote) ?? line, quote } : {};
}

export function proofOf(name: string, { proof }: Fault): object | null {
  const path = `proof-${name}.mjs`;
  return proof ? { command: `node ${path}`, files: [{ path, content: proof }] } : null;
}
