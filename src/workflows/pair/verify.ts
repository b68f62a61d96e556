import { shortCommit } from '../../common/hash.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { commandsToRun } from '../../engine/review/floor.ts';
import { type CheckedCommand, checkWork, explainEnvironment } from '../../engine/work-checks.ts';
import type { Draft, Verification } from './events.ts';
import type { PairRound } from './state.ts';
import type { PairTurn, TurnEnd } from './turn.ts';

/** Runs `done_when` on the commit that the implementer calls final, then sends `final`, or sends the failures back. */
export async function verifyRound(turn: PairTurn, { commit }: PairRound): Promise<TurnEnd> {
  const { context, state } = turn;
  const subject = await freezeCommits(
    state.seats.impl.worktree.start,
    commit,
    `commit ${shortCommit(commit)}`,
    context,
  );
  if (subject.files.length === 0) {
    const reason = 'The implementer finished without changing anything.';
    const remedy = '`council pair observe impl` shows what it said.';
    return { events: [], error: { kind: 'no_change', reason, remedy }, stops: true };
  }
  const earlier = state.rounds.findLast((round) => round.commit === commit && round.verification)?.verification;
  const checked = earlier ? [] : await runChecks(turn, commit);
  const broken = explainEnvironment(checked);
  if (broken) {
    const remedy = `${broken.remedy} Then \`council pair resume\` goes on.`;
    return { events: [], error: { kind: 'broken_environment', reason: broken.message, remedy } };
  }
  const checks = earlier?.checks ?? checked.map(storedCheckOf);

  // A failure that names a changed file may be the work's own, so the implementer gets one turn to mend it.
  const isOutside = ({ failedBefore, output }: Verification['checks'][number]): boolean =>
    failedBefore && (Boolean(earlier) || !subject.files.some(({ path }) => output.includes(path)));
  const failing = checks.filter(({ passed }) => !passed);
  const verification: Verification = {
    state: failing.length === 0 ? 'passed' : failing.every(isOutside) ? 'blocked' : 'failed',
    checks,
  };
  return {
    events: [
      { type: 'verified', verification },
      { type: 'sent', message: messageOf(verification, commit) },
    ],
  };
}

async function runChecks({ context, state, signal }: PairTurn, work: string): Promise<CheckedCommand[]> {
  const { project } = context;
  const { setup: first, commands } = await commandsToRun(state.rules, context);
  // A new `setup` is how the user mends the environment.
  const setup = project.config.setup ?? first;
  if (setup !== first) project.requireTrust({ commands: true });
  const { start } = state.seats.impl.worktree;
  return checkWork({ start, work, baseline: state.baseline ?? [] }, { commands, setup, signal }, context);
}

function storedCheckOf({ command, state, failedBefore, output }: CheckedCommand): Verification['checks'][number] {
  return { command, passed: state === 'passed', failedBefore, output: state === 'passed' ? '' : output };
}

function messageOf({ state, checks }: Verification, commit: string): Draft {
  const lines = checks.map(({ command, passed, failedBefore, output }) =>
    passed
      ? `\`${command}\` passed.`
      : `\`${command}\` failed${failedBefore ? ', as it did before this work' : ''}:\n${output}`,
  );
  const isFinal = state !== 'failed';
  const text = [
    `${shortCommit(commit)} is ${isFinal ? 'the final commit' : 'not final: a check fails'}.`,
    ...lines,
  ].join('\n');
  return { kind: isFinal ? 'final' : 'checks', from: 'council', to: isFinal ? 'review' : 'impl', text, commit };
}
