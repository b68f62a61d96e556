import type { RunState } from '../state.ts';

export interface Exchange {
  prompt: string;
  reply: string;
}

/** What a participant was asked and answered on a shard, for a conversation that does not remember it. */
export function transcriptOf(state: RunState, participant: string, shard: number): Exchange[] {
  const own = state.turns.filter((turn) => turn.participant === participant && turn.shard === shard);
  return own
    .filter(({ status }) => status === 'answered')
    .map((answered) => {
      // The answer may have come at the second asking, whose prompt only says what was wrong with the first reply.
      const asked = own.find(({ stage, round }) => stage === answered.stage && round === answered.round) ?? answered;
      return { prompt: asked.prompt, reply: answered.raw };
    });
}
