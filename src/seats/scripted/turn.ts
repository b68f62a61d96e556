import { setTimeout as sleep } from 'node:timers/promises';
import type { ConversationOptions, TurnRequest } from '../seat.ts';

export interface ScriptedTurn extends TurnRequest, Pick<ConversationOptions, 'folder' | 'commands'> {
  seat: string;
  /** All of the conversation's prompts, this one last. */
  heard: string;
  /** The time between pieces of text, in milliseconds. */
  pace: number;
}

const PIECE = /[^]{1,14}/g;
const STEP_BEATS = 12;

export async function leadIn(
  turn: ScriptedTurn,
  { looks, thinks }: { looks: string[]; thinks: string },
): Promise<void> {
  for (const look of looks) await showStep(turn, look);
  await stream(turn, 'thought', thinks, 3);
}

export async function showStep(turn: ScriptedTurn, text: string, beats = STEP_BEATS): Promise<void> {
  turn.onProgress({ type: 'step', text });
  await pause(turn, beats);
}

export async function stream(turn: ScriptedTurn, type: 'text' | 'thought', whole: string, beats = 1): Promise<void> {
  for (const text of whole.match(PIECE) ?? []) {
    turn.onProgress({ type, text });
    await pause(turn, beats);
  }
}

/** Throws once the turn is stopped. */
async function pause({ pace, signal }: ScriptedTurn, beats: number): Promise<void> {
  if (pace > 0) await sleep(pace * beats, null, { signal });
  signal.throwIfAborted();
}
