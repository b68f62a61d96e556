import { CouncilError, messageOf } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import { severityRank } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import type { Reply } from '../../findings/finding.ts';
import { counts } from '../../findings/finding.ts';
import type { FindingProof, Proof, ProofLookup, ProofScript, ScriptRun } from '../../findings/proof.ts';
import { findingIdOf } from '../../findings/responses.ts';
import { settle } from '../../findings/status.ts';
import { Lifetime } from '../../process/lifetime.ts';
import type { LineEdit, Prover } from '../../proof/prover.ts';
import type { SandboxProblem } from '../../proof/sandbox.ts';
import type { Answer } from '../answers/answer.ts';
import { changedFindings } from '../changed-findings.ts';
import type { RunContext } from '../context.ts';
import { replacementOf } from '../replacement.ts';
import { waiversOf } from '../review/floor.ts';
import type { Run } from '../run.ts';
import { PROOF_STAGE } from './requests.ts';

/** Of one answer, the gravest first. Each can take minutes. */
const MOST_SCRIPTS = 10;

/** Runs a review's scripts, each as soon as its seat has answered, and keeps the findings' proofs up to date. */
export class ProofRunner {
  readonly #run: Run;
  readonly #context: RunContext;
  readonly #signal: AbortSignal;
  readonly #lifetime: Lifetime;
  readonly #proofs = new Map<string, Promise<Proof>>();
  #prover: Prover | null = null;
  #problem: Promise<SandboxProblem | null> | null = null;

  /** For one stretch of work, which `close` ends. It does nothing while the run is not proving. */
  constructor(run: Run, context: RunContext, signal: AbortSignal) {
    this.#run = run;
    this.#context = context;
    this.#lifetime = new Lifetime(context.lifetime);
    this.#signal = AbortSignal.any([signal, this.#lifetime.signal]);
    const unsubscribe = run.subscribe((event, { rules }) => {
      if (!rules.prove) return;
      // The trees are made while the seats think.
      const asksForScripts =
        event.type === 'turn-started' && (event.turn.round === 0 || event.turn.stage === PROOF_STAGE);
      if (asksForScripts) void this.#prepare();
      if (event.type === 'turn-answered') this.#start(event.answer);
    });
    this.#lifetime.onEnd(unsubscribe);
  }

  /** Runs the scripts that need no seat: those that could not run before, and those that an earlier review reproduced. */
  async catchUp(): Promise<void> {
    const { findings, rules } = this.#run.state;
    const jobs = findings.map(async ({ id, title, proof, status }) => {
      if (!proof || status === 'fixed') return;
      if (proof.carried && proof.state === 'reproduced' && !proof.rerun) await this.#recheck(id, title, proof);
      else if (rules.prove && proof.state === 'not_run') {
        const { seat, round, script } = proof;
        await this.#update(id, proof, { ...(await this.#prove(script, title)), seat, round });
      }
    });
    await Promise.all(jobs);
  }

  /** What came of the scripts in these answers, once all have run. */
  async resultsOf(answers: readonly Pick<Answer, 'findings' | 'responses'>[]): Promise<ProofLookup> {
    for (const answer of answers) this.#start(answer);
    const results = new Map(
      await Promise.all([...this.#proofs].map(async ([key, proof]) => [key, await proof] as const)),
    );
    return (script) => results.get(digest(script));
  }

  /** Tries each suggested fix that is an exact replacement against its finding's script. */
  async tryFixes(): Promise<void> {
    const { state } = this.#run;
    const jobs = state.findings.map(async (finding) => {
      const { id, proof, fix, evidence } = finding;
      const fails = proof?.state === 'reproduced' || proof?.state === 'shown';
      if (!state.rules.prove || !fails || proof.carried || !fix || proof.triedFix === fix || !counts(finding)) return;
      const text = replacementOf(finding, state);
      const { path, line, endLine } = evidence;
      if (text === null || path === null || line === null) return;
      const ran = await this.#rerun(`${id} with its suggested fix`, proof, {
        path,
        line,
        endLine: endLine ?? line,
        text,
      });
      if (ran) await this.#update(id, proof, { ...proof, passesWithFix: ran.result === 'right', triedFix: fix });
    });
    await Promise.all(jobs);
  }

  close(): Promise<void> {
    return this.#lifetime.end();
  }

  #start({ findings, responses }: Pick<Answer, 'findings' | 'responses'>): void {
    const titleOf = (reply: Reply): string =>
      this.#run.state.findings.find(({ id }) => id === findingIdOf(reply))?.title ?? 'a finding';
    const given = [
      ...findings.toSorted((a, b) => severityRank(a.severity) - severityRank(b.severity)),
      ...responses.map((reply) => ({ ...reply, title: titleOf(reply) })),
    ].flatMap(({ proof, title }) => (proof ? { script: proof, title } : []));
    for (const [index, { script, title }] of given.entries()) {
      const cause = `Only ${MOST_SCRIPTS} scripts of an answer are run unasked. \`council prove\` runs this one.`;
      const key = digest(script);
      if (this.#proofs.has(key)) continue;
      this.#proofs.set(key, index < MOST_SCRIPTS ? this.#prove(script, title) : Promise.resolve(notRun(script, cause)));
    }
  }

  async #prove(script: ProofScript, title: string): Promise<Proof> {
    const problem = await this.#prepare();
    const prover = this.#prover;
    if (problem || !prover) return notRun(script, `${problem?.reason} ${problem?.remedy}`);
    const done = this.#announce(digest(script), title);
    const proof = await prover.prove(script, { signal: this.#signal });
    done(proof.state.replace('_', ' '));
    return proof;
  }

  async #recheck(id: string, title: string, proof: FindingProof): Promise<void> {
    const run = this.#run;
    if (!run.state.rules.prove) {
      const text =
        'An earlier review reproduced findings of this change. With --prove, their scripts decide whether they are fixed.';
      if (!run.state.notices.includes(text)) run.emit({ type: 'notice', text });
      return;
    }
    const rerun = await this.#rerun(`${id} ${title}`, proof, null);
    if (rerun) await this.#update(id, proof, { ...proof, rerun });
  }

  async #rerun(title: string, proof: Proof, edit: LineEdit | null): Promise<ScriptRun | null> {
    if ((await this.#prepare()) || !this.#prover) return null;
    const done = this.#announce(digest([proof.script, edit, title]), title);
    const ran = await this.#prover.rerun(proof, edit, { signal: this.#signal });
    done(ran ? { right: 'passes', wrong: 'still fails', broken: 'does not run' }[ran.result] : 'not run');
    return ran;
  }

  /** Unless a seat has given the finding another script meanwhile. */
  async #update(id: string, before: FindingProof, proof: FindingProof): Promise<void> {
    const waivers = await waiversOf(this.#run.state, this.#context);
    const { state } = this.#run;
    const finding = state.findings.find((one) => one.id === id && one.proof === before);
    if (!finding || this.#signal.aborted) return;
    this.#run.emit({ type: 'findings', findings: changedFindings(state, [settle({ ...finding, proof })], waivers) });
  }

  #announce(id: string, title: string): (result: string) => void {
    const tell = (result: string | null): void => {
      if (!this.#signal.aborted) this.#run.emit({ type: 'proving', task: { id, title: oneLine(title, 100), result } });
    };
    tell(null);
    return tell;
  }

  /** Resolves to why no script can run, which the run is told once. */
  #prepare(): Promise<SandboxProblem | null> {
    this.#problem ??= this.#openProver().then((problem) => {
      const text = problem && `No proof was run. ${problem.reason} ${problem.remedy}`;
      if (text && !this.#signal.aborted && !this.#run.state.notices.includes(text))
        this.#run.emit({ type: 'notice', text });
      return problem;
    });
    return this.#problem;
  }

  async #openProver(): Promise<SandboxProblem | null> {
    const { folders, project } = this.#context;
    const { config } = project;
    try {
      if (config.setup) project.requireTrust({ commands: true });
      const provers = await import('../../proof/prover.ts');
      const order = { subject: this.#run.state.subject, folders, config, setup: config.setup };
      this.#prover = new provers.Prover(order, this.#lifetime);
      return await this.#prover.prepare();
    } catch (error) {
      return { reason: messageOf(error), remedy: error instanceof CouncilError ? error.remedy : '' };
    }
  }
}

function notRun(script: ProofScript, cause: string): Proof {
  return { state: 'not_run', script, cause, base: null, change: null, runs: 0, passesWithFix: null };
}
