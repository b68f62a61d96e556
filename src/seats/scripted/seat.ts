import { messageOf } from '../../common/errors.ts';
import { failure } from '../failure.ts';
import type { Conversation, ConversationOptions, Seat, SeatRegistry, TurnResult } from '../seat.ts';
import { build, fix, review } from './build.ts';
import { debate } from './debate.ts';
import { type ScriptedTurn, stream } from './turn.ts';

const NAMES = ['gemini', 'codex', 'claude'];
const BY_STAGE: Record<string, (turn: ScriptedTurn) => Promise<object | null>> = {
  fix,
  build,
  implement: build,
  review,
};

/** The demo's seats. `pace` is the time between pieces of text, in milliseconds. */
export function scriptedSeatRegistry(pace: number): SeatRegistry {
  return { seat: (name) => scriptedSeat(name, pace), detect: async () => NAMES, close: async () => {} };
}

function scriptedSeat(name: string, pace: number): Seat {
  return {
    name,
    label: name.charAt(0).toUpperCase() + name.slice(1),
    vendor: name,
    model: 'scripted',
    models: [],
    remembers: true,
    readsFiles: true,
    searches: false,
    builds: true,
    contextTokens: 100_000,
    warm() {},
    open: (options) => converse(name, options, pace),
    close: async () => {},
  };
}

function converse(seat: string, { folder, commands }: ConversationOptions, pace: number): Conversation {
  let heard = '';
  return {
    ask(request) {
      heard += `${request.prompt}\n`;
      // A replayed conversation has its earlier prompts before this one.
      const prompt = request.prompt.split('=== The message to answer ===\n').at(-1) ?? '';
      return speak({ ...request, prompt, seat, folder, commands, heard, pace });
    },
    close: async () => {},
  };
}

async function speak(turn: ScriptedTurn): Promise<TurnResult> {
  try {
    const answer = await (BY_STAGE[turn.stage] ?? debate)(turn);
    if (!answer) {
      const remedy = 'Real seats can answer it: `council doctor` says how to add one.';
      return { type: 'failure', failure: failure('stopped', 'the demo has no script for this', remedy) };
    }
    const text = JSON.stringify(answer);
    await stream(turn, 'text', text);
    return { type: 'answer', text };
  } catch (error) {
    const cause = turn.signal.aborted ? failure('stopped', 'cancelled') : failure('crashed', messageOf(error));
    return { type: 'failure', failure: cause };
  }
}
