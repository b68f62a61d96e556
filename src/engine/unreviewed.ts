import { count, oneLine } from '../common/text.ts';
import { describeFailure } from '../seats/failure.ts';
import { blindOpinions, membersOf, shardsWithoutQuorum, turnsOf } from './queries.ts';
import type { RunState } from './state.ts';

/** A reason for each part of the review that did not happen. */
export function unreviewed(state: RunState): string[] {
  return [...missingSubject(state), ...missingQuorum(state), ...missingChecks(state)];
}

/** The same for a run that is meant to ask no seat. */
export function unchecked(state: RunState): string[] {
  return [...(state.subject.files.length === 0 ? missingSubject(state) : []), ...missingChecks(state)];
}

function missingSubject({ subject, shards, lineage }: RunState): string[] {
  if (subject.kind === 'question' && shards.length > 0) return [];
  const nothing = `Nothing to review in ${oneLine(subject.description)}`;
  if (subject.files.length === 0) {
    const isEmpty = subject.kind === 'patch' || subject.kind === 'documents';
    return [isEmpty ? `${nothing}: it is empty.` : `${nothing}. Name a subject with --base, --commit or --file.`];
  }
  if (shards.length > 0) return [];
  const carried = new Set(lineage?.carriedFiles);
  if (subject.kind === 'documents' && carried.size === 0) return [`${nothing}: it holds no text that a seat can read.`];
  const unread = subject.files.filter(({ path, hunks }) => hunks.length > 0 && !carried.has(path));
  return unread.length > 0 ? [`${count(unread.length, 'changed file')} reached no seat. Run again with --fresh.`] : [];
}

function missingQuorum(state: RunState): string[] {
  if (state.shards.length === 0) return [];
  const members = membersOf(state);
  if (members.length === 0) {
    const base = state.rules.ci ? ' A seat that the project defines must be on the base branch.' : '';
    return [`No seat is available, so only the floor checks ran. \`council doctor\` shows how to add one.${base}`];
  }
  const short = shardsWithoutQuorum(state);
  if (short.length === 0) return [];
  const { quorum } = state.rules;
  const summary =
    state.shards.length === 1
      ? `No quorum: ${blindOpinions(state).length} of ${count(quorum, 'required opinion')}`
      : `No quorum: ${short.length} of ${state.shards.length} shards had fewer than ${count(quorum, 'opinion')}`;
  const causes = members.flatMap(({ id }) => {
    const turns = turnsOf(state, id).filter(({ round, shard }) => round === 0 && short.includes(shard));
    const failure = turns.find((turn) => turn.failure)?.failure;
    if (failure) return `${id}: ${oneLine(describeFailure(failure)).replace(/\.$/, '')}. ${oneLine(failure.remedy)}`;
    return turns.filter(({ answer }) => answer).length < short.length ? `${id} has not given its opinion.` : [];
  });
  const tooFew = `The council has only ${count(members.length, 'member')}. Add one with --members, or lower \`quorum\`.`;
  return [summary, ...causes, ...(members.length < quorum ? [tooFew] : [])];
}

function missingChecks({ checks, rules }: RunState): string[] {
  const waiting = rules.doneWhen.filter((command) => !checks.some(({ name }) => name === command));
  return [...checks.filter(({ state }) => state === 'not_run'), ...waiting.map((name) => ({ name, detail: '' }))].map(
    ({ name, detail }) => `\`${oneLine(name)}\` was not run${detail ? `: ${oneLine(detail, 300)}` : ''}`,
  );
}
