import { shuffle } from '../../common/world.ts';
import { anonymousName } from '../../engine/member-names.ts';
import {
  findingHeadline,
  findingText,
  proofText,
  responseText,
  sourceText,
} from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { kindView, subjectView } from '../../engine/prompts/subject-view.ts';
import { answeredTurns, shardOf } from '../../engine/queries.ts';
import type { TurnContext } from '../../engine/review/kind.ts';
import { counts, currentSources, type Finding, otherWordings } from '../../findings/finding.ts';
import { hasFailedProof } from '../../findings/proof-rules.ts';
import { findingsAtIssue, mayHaveDuplicates, stillOpen } from './agenda.ts';

export function opinionPrompt(turn: TurnContext): string {
  const { state, participant, shard, workspace, world } = turn;
  const view = {
    ...subjectView(turn),
    persona: participant.persona,
    dimensions: state.rules.preset?.dimensions,
    web: workspace === null,
    searches: participant.searches,
    today: new Date(state.startedAt).toISOString().slice(0, 10),
    isPartial: Boolean(state.lineage?.carriedFiles?.length),
    earlier: stillOpen(state, shard)
      .map((finding) => findingText(finding, 'quote'))
      .join('\n\n'),
  };
  return renderPrompt('opinion', view, world);
}

/** The others' words come without names and in random order, since models favour a position and their own kind. */
export function rebuttalPrompt({ state, stage, participant, shard, world }: TurnContext): string {
  const findings = findingsAtIssue(state, stage).filter((finding) => shardOf(state, finding) === shard);
  const isOwn = ({ sources }: Finding): boolean => sources.some(({ seat }) => seat === participant.id);
  const hasSeenPeers = answeredTurns(state, 'rebuttal').some((turn) => turn.participant === participant.id);
  const opinions = answeredTurns(state, 'opinion').filter(
    (turn) => turn.participant !== participant.id && turn.shard === shard && !(stage.question && hasSeenPeers),
  );
  const describe = (finding: Finding): string => {
    const responses = finding.responses.map((response) => {
      const other = response.byChairman ? 'The chairman' : anonymousName(state, response.seat);
      return responseText(response, response.seat === participant.id ? 'You' : other);
    });
    // A member knows its own finding and script: it needs the number, and what the checks made of them.
    const own = finding.sources.find(({ seat }) => seat === participant.id);
    const { proof } = finding;
    const known = proof?.seat === participant.id &&
      !proof.carried && { proof: { ...proof, script: { ...proof.script, files: [] } } };
    const shown = own
      ? {
          ...finding,
          title: own.title,
          severity: own.severity,
          detail: '',
          evidence: { ...own.evidence, excerpt: [] },
          ...known,
        }
      : finding;
    const others = own ? currentSources(finding).filter(({ seat }) => seat !== participant.id) : otherWordings(finding);
    const wordings = others.map((source) => sourceText(source, anonymousName(state, source.seat)));
    const fix = !own && finding.fix ? [`Fix: ${finding.fix}`] : [];
    return [findingText(shown, 'quote'), ...fix, ...wordings, ...responses].join('\n');
  };
  const view = {
    ...kindView(state),
    question: stage.question && { text: stage.question.text, byUser: stage.question.by === 'user' },
    you: anonymousName(state, participant.id),
    peers: shuffle(opinions, world).map(({ participant: id, answer }) => ({
      name: anonymousName(state, id),
      summary: answer?.summary,
      choice: answer?.choice,
      scores: answer?.scores.map(({ dimension, score }) => `${dimension} ${score}`).join(', '),
    })),
    theirs: shuffle(
      findings.filter((finding) => !isOwn(finding)),
      world,
    )
      .map(describe)
      .join('\n\n'),
    agreed: stage.question
      ? ''
      : state.findings
          .filter((one) => counts(one) && !one.floor && !findings.includes(one) && shardOf(state, one) === shard)
          .map(findingHeadline)
          .join('\n'),
    mayFold: mayHaveDuplicates(state),
    hasProofs: findings.some((finding) => proofText(finding) !== ''),
    hasFailedProof: findings.some((finding) => isOwn(finding) && hasFailedProof(finding)),
    yours: findings.filter(isOwn).map(describe).join('\n\n'),
  };
  return renderPrompt('rebuttal', view, world);
}
