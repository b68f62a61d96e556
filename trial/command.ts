import { confirm } from '../src/cli/confirm.ts';
import { CouncilError, EXIT, type ExitCode } from '../src/common/errors.ts';
import { count, plain } from '../src/common/text.ts';
import { Lifetime } from '../src/process/lifetime.ts';
import { checkSandbox } from '../src/proof/sandbox.ts';
import { findLasting, findRegressions } from './candidates.ts';
import { type Case, checkoutAt, readCases, writeCases } from './cases.ts';
import { describeSetup, renderReport } from './report.ts';
import { isFinished, loadTrial, type Trial } from './results.ts';
import { runTrials, turnsAhead } from './run-trials.ts';
import { readSetup, type Setup, type SetupFlags } from './setup.ts';

export interface TrialFlags extends SetupFlags {
  list?: string;
  cases?: string;
  regressions: number;
  lasting: number;
  since?: number;
  jobs: number;
  yes?: boolean;
}

export async function runCommand(paths: string[], flags: TrialFlags): Promise<ExitCode> {
  if (Boolean(flags.cases) === paths.length > 0)
    throw new CouncilError(
      'Name either repositories or a file of cases.',
      'Use `npm run trial -- REPOSITORY`, or `npm run trial -- --cases FILE`.',
    );
  if (flags.jobs < 1) throw new CouncilError('--jobs is 0, so no case would run.', 'Give 1 or more.');
  const cases = flags.cases ? await readCases(flags.cases) : await findCases(paths, flags);
  const chosen = cases.filter(({ skip }) => !skip);
  if (chosen.length === 0) {
    const remedy =
      'The search needs a long history, so fetch all of a shallow clone. You can also write cases yourself: see docs/trial.md.';
    throw new CouncilError('There is no case to review.', flags.cases ? 'Add one, or take a `skip` away.' : remedy);
  }
  if (flags.list) {
    writeCases(flags.list, cases);
    tell(`Read the cases in ${flags.list}, then run \`npm run trial -- --cases ${flags.list}\`.`);
    return EXIT.pass;
  }

  const trials = await loadTrials(chosen, flags);
  const open = trials.filter((trial) => !isFinished(trial));
  // Its end interrupts every case at once.
  const lifetime = new Lifetime();
  if (open.length > 0) {
    await agreeToSpend(open, trials.length, flags);
    await runTrials(open, flags.jobs, lifetime, tell);
  }
  if (lifetime.signal.aborted) return EXIT.interrupted;
  process.stdout.write(
    `${renderReport(
      trials,
      cases.filter(({ skip }) => skip),
    )}\n`,
  );
  for (const folder of new Set(trials.map(({ setup }) => setup.folder))) tell(`The results are under ${folder}.`);
  if (trials.every(isFinished)) return EXIT.pass;
  tell('Some cases are not finished. Mend the cause, and run the same command again to go on.');
  return EXIT.inconclusive;
}

export function tell(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}

async function findCases(paths: string[], flags: TrialFlags): Promise<Case[]> {
  const cases: Case[] = [];
  for (const root of new Set(await Promise.all(paths.map(checkoutAt)))) {
    tell(`Searching the history of ${root}`);
    const [regressions, lasting] = await Promise.all([
      findRegressions(root, flags.regressions, flags.since ?? 0),
      findLasting(root, flags.lasting, flags.since ?? 0),
    ]);
    // A commit can stand for a year on this branch while its fix waits on another.
    const others = lasting.filter(({ commit }) => regressions.every((one) => one.commit !== commit));
    tell(`Found ${count(regressions.length, 'likely regression')} and ${count(others.length, 'lasting commit')}.`);
    cases.push(...regressions, ...others);
  }
  return cases;
}

async function loadTrials(cases: Case[], flags: TrialFlags): Promise<Trial[]> {
  const problem = flags.prove ? await checkSandbox() : null;
  if (problem) tell(`Proofs are off. ${problem.reason} ${problem.remedy}`);
  const setups = new Map<string, Setup>();
  const trials: Trial[] = [];
  for (const one of cases) {
    const setup =
      setups.get(one.repository) ?? (await readSetup(one.repository, { ...flags, prove: flags.prove && !problem }));
    setups.set(one.repository, setup);
    trials.push(loadTrial(one, setup));
  }
  return trials;
}

async function agreeToSpend(open: Trial[], total: number, { yes }: TrialFlags): Promise<void> {
  const { least, contested } = turnsAhead(open);
  for (const line of new Set(open.map(({ setup }) => describeSetup(setup)))) tell(line);
  tell(
    `${open.length} of ${count(total, 'case')} to do, in about ${least} to ${contested} turns. Extra rounds and second tries add to that.`,
  );
  if (!yes && !(await confirm('Spend them?')))
    throw new CouncilError(
      'No seat was asked.',
      'Add --yes to spend these turns, or --list FILE to choose the cases first.',
    );
}
