import { failure } from '../../src/seats/failure.ts';

/**
 * In-process seats, far quicker than `scriptedSeats`. A script maps a stage (or `default`) to a step or a list of steps, whose
 * last one repeats; `traits` changes the seat's traits. A step is an answer, raw text, `{ $fail: kind }`, `{ $hang: true }`,
 * or a function of the turn's request that gives one of those. `calls` lists `{ seat, conversation, stage, prompt, schema, options }`.
 */
export function fakeSeatRegistry(scripts, detected = Object.keys(scripts)) {
  const calls = [];
  let conversations = 0;
  const seats = Object.entries(scripts).map(([name, script]) => ({
    name,
    label: name[0].toUpperCase() + name.slice(1),
    vendor: name,
    model: null,
    models: [],
    remembers: true,
    readsFiles: true,
    searches: true,
    builds: true,
    contextTokens: 200_000,
    ...script.traits,
    warm() {},
    close: async () => {},
    open(options) {
      const conversation = conversations++;
      const ask = async (request) => {
        const { stage, prompt, schema } = request;
        const earlier = calls.filter((call) => call.seat === name && call.stage === stage).length;
        calls.push({ seat: name, conversation, stage, prompt, schema, options });
        const steps = [scripts[name][stage] ?? scripts[name].default ?? { summary: 'Nothing to add.' }].flat();
        const step = steps[Math.min(earlier, steps.length - 1)];
        return play(typeof step === 'function' ? await step(request, options) : step, request, options);
      };
      return { ask, close: async () => {} };
    },
  }));
  return {
    calls,
    callsTo: (name, stage) => calls.filter((call) => call.seat === name && (!stage || call.stage === stage)),
    seat: (name) => seats.find((seat) => seat.name === name),
    detect: async () => detected,
    close: async () => {},
  };
}

function play(step, { onProgress }, { model }) {
  if (step.$hang) return new Promise(() => {});
  if (step.$fail) return { type: 'failure', failure: failure(step.$fail, 'as scripted') };
  const text = typeof step === 'string' ? step : JSON.stringify(step);
  onProgress({ type: 'text', text });
  return { type: 'answer', text, model: model ?? undefined, usage: { input: 100, cached: 0, output: 20, cost: null } };
}
