import type { Command } from 'commander';
import { CouncilError, EXIT } from '../../common/errors.ts';
import { listOf, oneLine } from '../../common/text.ts';
import type { ContextOptions } from '../../engine/context.ts';
import { writeScript } from '../../engine/proofs/export.ts';
import { findingsToProve, isProven, proofRefusal } from '../../engine/proofs/requests.ts';
import { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { disarm, linesText, plainCopy } from '../../report/inert.ts';
import { lookOf } from '../../report/paint.ts';
import { Pen } from '../../report/pen.ts';
import { newsPrinter } from '../../report/progress.ts';
import { resultOf } from '../../report/result/result.ts';
import { proofSheetRows } from '../../report/text/findings.ts';
import { dotted, headline } from '../../report/words/run.ts';
import { loadWorkflow } from '../../workflows/registry.ts';
import { pickRun, reviewOfRun } from '../../workflows/stored-runs.ts';
import { contextOptionsOf } from '../context-options.ts';
import type { ConfigFlags } from '../options.ts';
import { addConfigOptions, addExamples, addOutputOptions, effortOption, findingId, WHICH_RUN } from '../options.ts';
import type { OutputFlags } from '../output/result.ts';
import { checkOutputs, printResult, streamRun, writeOut, writeOutputs } from '../output/result.ts';

interface ProveFlags extends ConfigFlags, OutputFlags {
  runId?: string;
  write?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[finding...]', 'such as F2 (default: each critical or high one)')
    .option('--run-id <run>', WHICH_RUN)
    .addOption(effortOption())
    .option('--write', "write the finding's script into your checkout, as the start of a regression test");
  addConfigOptions(addOutputOptions(command));
  addExamples(command, ['council prove', 'council prove F3 F5', 'council prove F1 --write']);
  command.action(prove);
}

async function prove(names: string[], flags: ProveFlags): Promise<void> {
  checkOutputs(flags);
  const named = names.flatMap((list) => list.split(',').filter(Boolean).map(findingId));
  const options = await contextOptionsOf(flags);
  const { folders } = options;
  const picked = pickRun(folders, flags.runId ?? null);
  let run = readRun(folders, await reviewOfRun(folders, picked));
  const wanted = findingsToProve(run.state, named);
  if (flags.write && wanted.length !== 1) {
    throw new CouncilError('--write takes one finding.', 'Name it, as in `council prove F1 --write`.');
  }
  const ids = named.length > 0 ? named : wanted.map(({ id }) => id);
  const lacking = ids.filter((id) => !wanted.some((finding) => finding.id === id && isProven(finding)));
  if (lacking.length > 0 || ids.length === 0) run = await askForProofs(run, lacking, options, flags);

  await printProofs(run, ids, flags);
  const findings = run.state.findings.filter(({ id }) => ids.includes(id));
  for (const finding of flags.write ? findings : []) {
    const paths = writeScript(finding, folders);
    process.stderr.write(linesText([`Wrote ${oneLine(listOf(paths))}. A model wrote it: read it before you run it.`]));
  }
  const hasRun = findings.every(({ proof }) => proof && proof.state !== 'not_run');
  process.exitCode = run.state.status === 'interrupted' ? EXIT.interrupted : hasRun ? EXIT.pass : EXIT.inconclusive;
}

async function askForProofs(
  { state }: Run,
  findings: string[],
  options: ContextOptions,
  flags: OutputFlags,
): Promise<Run> {
  const refusal = proofRefusal(state, findings);
  if (refusal) throw new CouncilError(refusal, `\`council show ${state.id}\` lists its findings.`);
  const { reopen } = await loadWorkflow(state.kind);
  if (!reopen) {
    throw new CouncilError(
      `Run ${state.id} is a review within a ${state.kind} run, which proves as it goes or not at all.`,
      'Start that with --prove, or set `prove: true`.',
    );
  }
  const session = await reopen(state.id, options);
  const { tell, stop } = newsPrinter(process.stderr);
  await session.send({ type: 'prove', findings });
  const stops = [session.subscribe(tell), stop, streamRun(session.run, flags)];
  await session.settled().finally(() => stops.map((end) => end()));
  return session.run;
}

/** As text, the proofs in full. Any other format is the run's report, which has them. */
async function printProofs(run: Run, ids: string[], flags: OutputFlags): Promise<void> {
  if ((flags.format ?? 'text') !== 'text') return printResult(run, flags);
  const result = plainCopy(resultOf(run.state));
  const pen = new Pen(lookOf(process.stdout));
  const sheets = result.findings.filter(({ id }) => ids.includes(id)).map((one) => proofSheetRows(one, result, pen));
  const { word, reasons } = headline(result);
  const last = pen.line('', `Run ${result.run}: ${dotted([word, reasons[0]])}`);
  await writeOut(disarm(`${[...sheets, last].map((rows) => rows.join('\n')).join('\n\n')}\n`));
  writeOutputs(run, flags);
}
