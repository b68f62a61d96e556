import type { Proof, ProofState, ScriptRun } from '../findings/proof.ts';
import type { ScriptReading } from './reading.ts';
import type { SideName } from './trees/prepare.ts';

export type Judgement = Pick<Proof, 'state' | 'cause' | 'base' | 'change' | 'runs'>;

/** Runs the script once. `withComments` adds the other side's text to the changed files, as comments. */
export type RunOn = (side: SideName, withComments: boolean) => Promise<ScriptReading>;

interface SideFacts {
  /** Why there is no base to run on. Null when there is one. */
  withoutBase: string | null;
  hasComments: boolean;
}

const RUNS = 3;

const SIDE_WORDS = { base: 'the base', change: 'the change' };
const READS_SOURCE =
  "Its result changes when the other side's text is added as comments, so it reads the source. It must run the code.";

/** Runs the change first, and stops as soon as the state is certain. */
export async function judge(runOnce: RunOn, sides: SideFacts): Promise<Judgement> {
  let runs = 0;
  const runOn: RunOn = (side, withComments) => {
    if (side === 'change') runs += 1;
    return runOnce(side, withComments);
  };
  const change = await runOn('change', false);
  let base: ScriptReading | null = null;
  const end = (state: ProofState, cause: string | null): Judgement => {
    return { state, cause, base: base?.run ?? null, change: change.run, runs };
  };
  if (change.fault) return end('not_reproduced', `On the change it ${change.fault}.`);
  if (change.run.result === 'right') {
    return end('not_reproduced', `It is right on the change: \`actual\` is ${change.run.actual}, as expected.`);
  }

  if (sides.withoutBase === null) base = await runOn('base', false);
  if (base && !base.fault && base.expected !== change.expected) {
    const values = `${base.run.expected} on the base and ${change.run.expected} on the change`;
    return end('not_reproduced', `\`expected\` must be the same on both sides, and is ${values}.`);
  }

  const firsts = new Map<SideName, ScriptReading>([['change', change]]);
  if (base?.run.result === 'right') firsts.set('base', base);
  for (let round = 2; round <= RUNS; round += 1) {
    // Not in turn, or a script could go by the clock.
    for (const [side, first] of round === 2 ? [...firsts].reverse() : firsts) {
      const doubt = await repeat(runOn, side, first, round === RUNS && sides.hasComments);
      if (doubt) return end('not_reproduced', doubt);
    }
  }
  if (!base) return end('shown', sides.withoutBase);
  if (base.fault) return end('shown', `It does not run on the base, as is usual for new code. There it ${base.fault}.`);
  return firsts.has('base') ? end('reproduced', null) : end('shown', 'It is wrong on the base too.');
}

/** Whether a script that was wrong is now right every time. */
export async function judgeAgain(
  runOnChange: () => Promise<ScriptReading>,
  expected: string | null,
): Promise<ScriptRun> {
  const first = await runOnChange();
  if (first.fault) return broken(first, `It ${first.fault}.`);
  if (expected !== null && first.run.expected !== expected) {
    return broken(first, `\`expected\` was ${expected}, and is now ${first.run.expected}.`);
  }
  for (let round = 2; round <= RUNS && first.run.result === 'right'; round += 1) {
    const next = await runOnChange();
    if (!isSame(first, next)) return broken(next, flaky('change', first, next));
  }
  return first.run;
}

/** Why a further run casts doubt on the first, or null. */
async function repeat(
  runOn: RunOn,
  side: SideName,
  first: ScriptReading,
  withComments: boolean,
): Promise<string | null> {
  const next = await runOn(side, withComments);
  if (isSame(first, next)) return null;
  if (!withComments) return flaky(side, first, next);
  const without = await runOn(side, false);
  if (!isSame(first, without)) return flaky(side, first, without);
  // A strict build may refuse the comments, which says nothing against the script.
  return next.fault ? null : READS_SOURCE;
}

function isSame(a: ScriptReading, b: ScriptReading): boolean {
  return a.run.result === b.run.result && a.expected === b.expected;
}

function flaky(side: SideName, first: ScriptReading, next: ScriptReading): string {
  const told = ({ run, fault }: ScriptReading): string =>
    fault ?? `was ${run.result} (expected ${run.expected}, actual ${run.actual})`;
  return `It is flaky. On ${SIDE_WORDS[side]} it first ${told(first)}, and then it ${told(next)}.`;
}

function broken({ run }: ScriptReading, cause: string): ScriptRun {
  return { result: 'broken', expected: null, actual: null, output: `${run.output}\n${cause}`.trim() };
}
