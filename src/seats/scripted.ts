import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { assetPath } from '../assets.ts';
import { parseYamlFile } from '../config/yaml/file.ts';
import { failure } from './failure.ts';
import type { Seat, SeatRegistry, TurnRequest, TurnResult } from './seat.ts';

const scriptedAnswer = z.looseObject({
  summary: z.string(),
  responses: z.array(z.looseObject({ about: z.string() })).optional(),
  scores: z.array(z.looseObject({ dimension: z.string() })).optional(),
});
const voice = z.object({ reads: z.array(z.string()) }).catchall(scriptedAnswer);

type ScriptedAnswer = z.infer<typeof scriptedAnswer>;
type Voice = z.infer<typeof voice>;

const NO_ANSWER = 'This voice is scripted and has no answer to that. With a real seat, a model would answer here.';
const PIECE = /[^]{1,14}/g;

/** The demo's seats. `pace` is the time between pieces of text, in milliseconds. */
export function scriptedSeatRegistry(pace: number): SeatRegistry {
  const path = assetPath('demo/voices.yaml');
  const voices = parseYamlFile(path, readFileSync(path, 'utf8'), z.record(z.string(), voice));
  return {
    seat: (name) => scriptedSeat(name, voices[name], pace),
    detect: async () => Object.keys(voices),
    close: async () => {},
  };
}

function scriptedSeat(name: string, script: Voice | undefined, pace: number): Seat {
  return {
    name,
    label: name.charAt(0).toUpperCase() + name.slice(1),
    vendor: name,
    model: 'scripted',
    models: [],
    remembers: true,
    readsFiles: true,
    searches: false,
    builds: false,
    contextTokens: 100_000,
    warm() {},
    open: () => ({ ask: (request) => speak(script, request, pace), close: async () => {} }),
    close: async () => {},
  };
}

async function speak(script: Voice | undefined, request: TurnRequest, pace: number): Promise<TurnResult> {
  const { stage, signal, onProgress } = request;
  const answer = answerTo(request, script?.[stage]);
  if (!answer) {
    const remedy = 'Switch back to code-review, or use real seats with `council`.';
    return { type: 'failure', failure: failure('stopped', 'the demo has a script for code-review only', remedy) };
  }
  const pause = (beats: number): Promise<unknown> =>
    pace > 0 ? sleep(pace * beats, null, { signal }) : Promise.resolve();
  const text = JSON.stringify(answer);
  try {
    for (const path of stage === 'rebuttal' ? [] : (script?.reads ?? [])) {
      onProgress({ type: 'step', text: `reading ${path}` });
      await pause(12);
    }
    for (const piece of text.match(PIECE) ?? []) {
      onProgress({ type: 'text', text: piece });
      await pause(1);
    }
    return { type: 'answer', text };
  } catch {
    return { type: 'failure', failure: failure('stopped', 'cancelled') };
  }
}

/** The script's answer where it fits the prompt. Scores are never made up for a preset that the script does not know. */
function answerTo({ stage, prompt }: TurnRequest, scripted: ScriptedAnswer | undefined): object | null {
  if (/^The user asks/m.test(prompt)) return { summary: NO_ANSWER };
  const scores = scripted?.scores?.filter(({ dimension }) => prompt.includes(dimension));
  // A chairman who is asked again may have no gap left to score.
  if (stage === 'opinion' && scores?.length !== scripted?.scores?.length) return null;
  const headlines = prompt.match(/^F\d+ \[.*/gm) ?? [];
  const responses = scripted?.responses?.flatMap(({ about, ...response }) => {
    const finding = headlines.find((line) => line.includes(`] ${about}:`))?.split(' ')[0];
    return finding ? { finding, ...response } : [];
  });
  if (!scripted) return { summary: NO_ANSWER };
  // In the order of a real answer, which is the order in which the room shows it.
  const { summary, findings, scores: _scores, ...rest } = scripted;
  return { summary, findings, ...rest, responses, scores };
}
