import pLimit from 'p-limit';
import { CouncilError, messageOf } from '../common/errors.ts';
import { oneLine, plain } from '../common/text.ts';
import type { Proof, ProofScript, ScriptRun } from '../findings/proof.ts';
import type { Lifetime } from '../process/lifetime.ts';
import { scratchFolder } from '../process/scratch.ts';
import { startWatchdog } from '../process/watchdog.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import { withSecretsOf } from '../subject/secrets/scope.ts';
import { removeFolder } from './folders.ts';
import { type Judgement, judge, judgeAgain, type RunOn } from './judge.ts';
import { defaultLimits, type Limits, startsBuild } from './limits.ts';
import { readRun, type ScriptReading } from './reading.ts';
import { quote } from './sandbox/confine.ts';
import { runInSandbox } from './sandbox/run.ts';
import { type SandboxProblem, testSandbox } from './sandbox.ts';
import { faultOfScript } from './script.ts';
import {
  commentedFiles,
  contentsFor,
  editedFile,
  findTaken,
  type LineEdit,
  type Rewrite,
  withoutKept,
} from './trees/additions.ts';
import { fillCaches } from './trees/caches.ts';
import { type ProverOrder, prepareTrees, type Side, type Trees } from './trees/prepare.ts';

export type { LineEdit, ProverOrder };

export interface ProofCall {
  signal: AbortSignal;
  onActivity?: (activity: string) => void;
}

const STOPPED = 'It was stopped before it finished.';
const NO_TREE: SandboxProblem = {
  reason: 'There is no tree to run a proof in.',
  remedy: 'Review a change or files of a git repository, or a patch that fits its checkout.',
};

/** Runs the proofs of one subject, one at a time. */
export class Prover {
  readonly #order: ProverOrder;
  readonly #lifetime: Lifetime;
  readonly #limits: Partial<Limits>;
  readonly #queue = pLimit(1);
  #trees: Promise<Trees | SandboxProblem> | undefined;
  #site: string | undefined;

  /** Its trees go when the lifetime ends. */
  constructor(order: ProverOrder, lifetime: Lifetime, limits: Partial<Limits> = {}) {
    this.#order = order;
    this.#lifetime = lifetime;
    this.#limits = limits;
    lifetime.onEnd(async () => {
      await this.#trees;
      const site = this.#site;
      if (site) await this.#queue(() => removeFolder(site));
    });
  }

  /** Tests the sandbox and prepares both trees. Resolves to why nothing can run, or null. Never rejects. */
  async prepare(): Promise<SandboxProblem | null> {
    const trees = await this.#open();
    return 'reason' in trees ? trees : null;
  }

  /** Never rejects. */
  async prove(script: ProofScript, call: ProofCall): Promise<Proof> {
    const unrun = (state: Proof['state'], cause: string): Judgement => ({
      state,
      cause,
      base: null,
      change: null,
      runs: 0,
    });
    const work = async (trees: Trees, signal: AbortSignal): Promise<Judgement> => {
      const { base, change } = trees;
      const fault = faultOf(script, base ? [base, change] : [change]);
      if (fault) return unrun('not_reproduced', fault);
      const comments = { base: commentedFiles(trees, 'base'), change: commentedFiles(trees, 'change') };
      const runs = { base: 0, change: 0 };
      const runOn: RunOn = (name, withComments) => {
        runs[name] += 1;
        call.onActivity?.(`run ${runs[name]} on the ${name}`);
        return this.#run(trees, trees[name] ?? change, script, withComments ? comments[name] : [], signal);
      };
      return judge(runOn, { withoutBase: base ? null : trees.withoutBase, hasComments: comments.change.length > 0 });
    };
    const judgement = await this.#inTurn(call, work).catch((error: unknown) =>
      unrun('not_run', this.#signalOf(call).aborted ? STOPPED : causeOf(error)),
    );
    return { ...judgement, script, passesWithFix: null };
  }

  /** Runs an earlier proof's script on the change alone, with the edit if there is one. Null when it could not run. */
  rerun({ script, change: earlier }: Proof, edit: LineEdit | null, call: ProofCall): Promise<ScriptRun | null> {
    const work = async (trees: Trees, signal: AbortSignal): Promise<ScriptRun | null> => {
      const edited = edit && editedFile(trees.change, edit);
      const added = withoutKept(script, trees.change);
      if ((edit && !edited) || faultOf(added, [trees.change])) return null;
      let runs = 0;
      const judgeWith = (command: string): Promise<ScriptRun> =>
        judgeAgain(() => {
          runs += 1;
          call.onActivity?.(`run ${runs} ${edit ? 'with the fix' : 'on the change'}`);
          return this.#run(trees, trees.change, { ...added, command }, edited ? [edited] : [], signal);
        }, earlier?.expected ?? null);
      const run = await judgeWith(script.command);
      const { setup } = this.#order;
      if (!edit || !setup || run.result !== 'wrong') return run;
      // The script may use what `setup` built from the old lines. The new ones are a seat's, so it runs in the sandbox.
      const rebuilt = await judgeWith(
        `sh -c ${quote(await maskSecrets(setup))} >/dev/null 2>&1 || exit\n${script.command}`,
      );
      return rebuilt.result === 'right' ? rebuilt : run;
    };
    return this.#inTurn(call, work).catch(() => null);
  }

  #open(): Promise<Trees | SandboxProblem> {
    this.#trees ??= withSecretsOf(this.#order.subject, () => this.#prepareTrees()).catch((error: unknown) => ({
      reason: `The trees could not be prepared. ${plain(messageOf(error))}`,
      remedy: error instanceof CouncilError ? error.remedy : 'Check that the temporary folder has room.',
    }));
    return this.#trees;
  }

  async #prepareTrees(): Promise<Trees | SandboxProblem> {
    const { snapshot } = this.#order.subject;
    if (!snapshot) return NO_TREE;
    const filling = await testSandbox();
    if (typeof filling !== 'string') return filling;
    this.#lifetime.signal.throwIfAborted();
    startWatchdog();
    this.#site = scratchFolder('proof');
    const trees = await prepareTrees(this.#order, snapshot, this.#site, filling, this.#lifetime.signal);
    const changed = this.#order.subject.files.map(({ path }) => path);
    await fillCaches(trees, changed, this.#limitsOf(true), this.#lifetime.signal);
    return trees;
  }

  /** Rejects when nothing can run, and at once on an abort, whatever is ahead in the queue. */
  #inTurn<T>(call: ProofCall, work: (trees: Trees, signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = this.#signalOf(call);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      if (signal.aborted) return abort();
      signal.addEventListener('abort', abort);
      const turn = async (): Promise<T> => {
        const trees = await this.#open();
        if ('reason' in trees) throw new CouncilError(trees.reason, trees.remedy);
        signal.throwIfAborted();
        return withSecretsOf(this.#order.subject, () => work(trees, signal));
      };
      void this.#queue(turn)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }

  #limitsOf(isBuild: boolean): Limits {
    const limits = defaultLimits(isBuild);
    return { ...limits, seconds: Math.min(limits.seconds, this.#order.config.timeout), ...this.#limits };
  }

  #signalOf({ signal }: ProofCall): AbortSignal {
    return AbortSignal.any([signal, this.#lifetime.signal]);
  }

  async #run(
    trees: Trees,
    side: Side,
    script: ProofScript,
    rewrites: Rewrite[],
    signal: AbortSignal,
  ): Promise<ScriptReading> {
    const { command } = script;
    const limits = this.#limitsOf(startsBuild(script));
    const contents = await contentsFor(trees, side, script, rewrites);
    return readRun(await runInSandbox(trees.sandbox, { command, contents, limits, signal }));
  }
}

function faultOf(script: ProofScript, sides: Side[]): string | null {
  const fault = faultOfScript(script);
  const taken = fault ? null : findTaken(script, sides);
  return taken
    ? `The path "${taken}" is taken by the project or its dependencies. A proof's files must be new.`
    : fault;
}

function causeOf(error: unknown): string {
  if (error instanceof CouncilError) return `${error.message} ${error.remedy}`;
  return `The sandbox did not start: ${oneLine(messageOf(error), 300)}`;
}
