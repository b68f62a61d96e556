import { shortCommit } from '../../common/hash.ts';
import { freezeCommits } from '../../engine/commit-subject.ts';
import { commandsToRun } from '../../engine/review/floor.ts';
import { runDoneWhen } from '../../subject/floor/done-when.ts';
import type { FloorCheck, Subject } from '../../subject/subject.ts';
import type { Draft, Verification } from './events.ts';
import type { Round } from './state.ts';
import type { Turn, TurnEnd } from './turn.ts';

/** Runs `done_when` on the commit that the implementer calls final, then sends `final`, or sends the failures back. */
export async function verifyRound(turn: Turn, { commit }: Round): Promise<TurnEnd> {
  const { context, state, signal } = turn;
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
  const checks = earlier?.checks ?? (await runChecks(turn, subject));
  if (signal.aborted) return { events: [] };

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

/** Each runs in a fresh checkout, so that it speaks of the commit and of nothing that a builder left beside it. */
async function runChecks({ context, state, signal }: Turn, subject: Subject): Promise<Verification['checks']> {
  const { folders, project } = context;
  const { setup, commands } = await commandsToRun(state.rules, context);
  const terms = { folders, setup, signal, config: project.config };
  const failuresIn = (checks: FloorCheck[]): string[] =>
    checks.filter((one) => one.state !== 'passed').map(({ name }) => name);
  const now = await runDoneWhen({ ...terms, subject, commands });
  const { start } = state.seats.impl.worktree;
  // All run again, since a later command may need what an earlier one builds.
  const before =
    failuresIn(now).length > 0 && !signal.aborted
      ? await runDoneWhen({
          ...terms,
          subject: await freezeCommits(start, start, 'the start', context),
          commands,
        })
      : [];
  return now.map(({ name, state: result, detail }, index) => ({
    command: state.rules.doneWhen[index] ?? name,
    passed: result === 'passed',
    failedBefore: failuresIn(before).includes(name),
    output: result === 'passed' ? '' : detail,
  }));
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
