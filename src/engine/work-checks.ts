// How phase, pair and fix check a builder's work. Its start and its result each get a fresh tree, so that nothing
// which a builder leaves beside its commits, such as an edit in node_modules, has a say.
import { CouncilError, EXIT } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { BrokenEnvironment } from '../subject/floor/check-command.ts';
import type { CheckOrder, CommandOutcome } from '../subject/floor/check-order.ts';
import { checkTree } from '../subject/floor/check-tree.ts';
import type { Snapshot } from '../subject/subject.ts';
import { nameCommands } from './command-names.ts';
import type { RunContext } from './context.ts';

/** The commands and `setup` must be trusted already. */
export type WorkChecks = Pick<CheckOrder, 'commands' | 'setup' | 'signal' | 'onActivity' | 'listsWrites'>;

type CommitOrSnapshot = string | Snapshot;

interface WorkToCheck {
  start: CommitOrSnapshot;
  work: CommitOrSnapshot;
  /** What `checkStart` gave. */
  baseline: readonly Pick<CommandOutcome, 'command' | 'state'>[];
}

export interface CheckedCommand extends CommandOutcome {
  /** It does not pass on the start of the work either. */
  failedBefore: boolean;
}

const CUT_SHORT: BrokenEnvironment = {
  cause: 'timeout',
  reason: 'It takes too long.',
  remedy: 'Raise `timeout`, or name a quicker command.',
};
const CHANGED: BrokenEnvironment = {
  cause: 'changed',
  reason: 'It passed when the work began, and no longer passes on those same files.',
  remedy: 'Restore what it needs outside them, such as installed dependencies or a service.',
};
const INSTALLABLE: BrokenEnvironment['cause'][] = ['setup', 'missing_program', 'dependency'];

/**
 * Tries the commands on the start of the work, before any model is paid, and throws if the environment is broken.
 * With `mayInstall`, what is not installed may be the work's to install.
 */
export async function checkStart(
  start: CommitOrSnapshot,
  checks: WorkChecks,
  context: RunContext,
  { mayInstall = false } = {},
): Promise<CommandOutcome[]> {
  const outcomes = (await run(start, checks, context)).map((outcome) =>
    outcome.state === 'not_run' ? { broken: CUT_SHORT, ...outcome } : outcome,
  );
  requireSoundEnvironment(
    outcomes.filter(({ broken }) => !(mayInstall && broken && INSTALLABLE.includes(broken.cause))),
  );
  return outcomes;
}

/**
 * Runs the commands on the work and, unless all pass, on its start again. A result with `broken` says nothing of
 * the work. Any other that has not passed counts against it.
 */
export async function checkWork(
  { start, work, baseline }: WorkToCheck,
  checks: WorkChecks,
  context: RunContext,
): Promise<CheckedCommand[]> {
  const passedAtFirst = baseline.filter(({ state }) => state === 'passed').map(({ command }) => command);
  // Whether the start passes in the user's checkout is known. Only work that lies there gives a reason to ask again.
  const isKnown = baseline.length > 0 && (typeof work === 'string' || !work.isCheckout);
  const now = await run(work, checks, context, isKnown ? checks.commands : []);
  if (now.every(({ state }) => state === 'passed')) return now.map((outcome) => ({ ...outcome, failedBefore: false }));
  const again: WorkChecks = {
    ...checks,
    onActivity: (activity) => checks.onActivity?.(`${activity} without the work`),
  };
  const before = await run(start, again, context, checks.commands);
  return now.map((outcome, index) => {
    const without = before[index] ?? outcome;
    const broken = findBroken(outcome, without, passedAtFirst.includes(outcome.command)) ?? undefined;
    return { ...outcome, broken, failedBefore: without.state !== 'passed' };
  });
}

/** A broken environment is the user's to mend. It ends the step as inconclusive, and costs no round. */
export function requireSoundEnvironment(outcomes: readonly CommandOutcome[]): void {
  const error = explainEnvironment(outcomes);
  if (error) throw error;
}

export function explainEnvironment(outcomes: readonly CommandOutcome[]): CouncilError | null {
  const { command = '', output, broken } = outcomes.find((outcome) => outcome.broken) ?? {};
  if (!broken) return null;
  return new CouncilError(
    `The environment of the checks is broken, so \`${oneLine(command, 200)}\` says nothing about the work. ${broken.reason}\n${output}`,
    broken.remedy,
    EXIT.inconclusive,
  );
}

function findBroken(now: CommandOutcome, before: CommandOutcome, passedAtFirst: boolean): BrokenEnvironment | null {
  if (now.state === 'passed') return null;
  if (passedAtFirst && before.state !== 'passed') return now.broken ?? CHANGED;
  if (now.state === 'failed') return null;
  const broken = now.broken ?? CUT_SHORT;
  // What ran without the work, the work has stopped. But a command that failed early may never have reached a program.
  const isWorks =
    broken.cause === 'missing_program'
      ? before.state === 'passed'
      : ['setup', 'timeout'].includes(broken.cause) && before.state !== 'not_run';
  return isWorks ? null : broken;
}

async function run(
  on: CommitOrSnapshot,
  checks: WorkChecks,
  { folders, project }: RunContext,
  proven: readonly string[] = [],
): Promise<CommandOutcome[]> {
  const outcomes = await checkTree(on, { ...checks, folders, config: project.config, proven });
  if (checks.signal.aborted) throw new CouncilError('The checks were interrupted.', 'Run it again.', EXIT.interrupted);
  const names = await nameCommands(checks.commands);
  return outcomes.map((outcome, index) => ({ ...outcome, command: names[index] ?? '' }));
}
