import { answeredTurns } from '../../engine/queries.ts';
import type { RunState, Turn } from '../../engine/state.ts';
import { currentSources, type Source, stands } from '../../findings/finding.ts';
import type { Vote } from './dimension.ts';

/** What the members' blind opinions say of a dimension, in the order in which they sit. */
export function votesOn(state: RunState, dimension: string): Vote[] {
  const opinions = answeredTurns(state, 'opinion');
  return state.participants.flatMap(({ id: seat, weight }) => {
    const isOwn = (source: Source): boolean => source.seat === seat && source.dimension === dimension;
    const findings = state.findings.filter((finding) => currentSources(finding).some(isOwn));
    const scores = opinions.flatMap((turn) => {
      const score = turn.participant === seat ? scoreIn(turn, dimension) : undefined;
      if (score === undefined) return [];
      const behind = findings.filter(({ sources }) =>
        sources.some((source) => isOwn(source) && !source.carried && (source.round > 0 || source.shard === turn.shard)),
      );
      return { score, setAside: behind.length > 0 && !behind.some(stands) };
    });
    const [best] = scores.sort((a, b) => Number(a.setAside) - Number(b.setAside) || a.score - b.score);
    return best ? { seat, weight, findings, ...best } : [];
  });
}

/** The score that the chairman last gave the dimension. */
export function chairmanScore(state: RunState, dimension: string): number | null {
  return (
    answeredTurns(state, 'synthesis')
      .flatMap((turn) => scoreIn(turn, dimension) ?? [])
      .at(-1) ?? null
  );
}

function scoreIn({ answer }: Turn, dimension: string): number | undefined {
  return answer?.scores.find((score) => score.dimension === dimension)?.score;
}
