import { EXIT, type ExitCode } from '../../common/errors.ts';
import { type Folders, findFolders } from '../../config/folders.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { unreviewed } from '../../engine/unreviewed.ts';
import { type Format } from '../../report/formats.ts';
import { renderEvents } from '../../report/ndjson.ts';
import { lookOf } from '../../report/paint.ts';
import { printProgress } from '../../report/progress.ts';
import { checkOutputFile, outputFiles, writeOutputFiles } from './files.ts';

export interface OutputFlags {
  format?: Format;
  output?: string[];
}

/** How many of a run's events have gone to stdout as NDJSON. */
const streamed = new WeakMap<Run, number>();

/** Refuses an `--output` that cannot be written, so that it costs no quota. */
export function checkOutputs(flags: OutputFlags): void {
  for (const { path } of outputFiles(flags)) checkOutputFile(path);
}

/** Where the command runs, with its reports, so that it does not review those of its last run. */
export async function findPlaceFor(flags: OutputFlags): Promise<Folders> {
  return { ...(await findFolders()), outputs: outputFiles(flags).map(({ path }) => path) };
}

/** Progress on stderr and, for NDJSON, each event on stdout as it happens. Returns a function that stops. */
export function followRun(run: Run, flags: OutputFlags): () => void {
  const stops = [printProgress(run, process.stderr)];
  if (flags.format === 'ndjson') {
    streamEvents(run);
    stops.push(run.subscribe(() => streamEvents(run)));
  }
  return () => {
    for (const stop of stops) stop();
  };
}

/** Prints the report, then writes every `--output`. */
export async function printResult(run: Run, flags: OutputFlags): Promise<void> {
  const { renderReport } = await import('../../report/render.ts');
  const { format = 'text' } = flags;
  if (format === 'ndjson') streamEvents(run);
  else {
    const report = renderReport(format, run, lookOf(process.stdout));
    // A pipe takes a long report in parts, and the process may exit as soon as this returns.
    await new Promise((written) => process.stdout.write(report, written));
  }
  await writeOutputs(run, flags);
}

export async function writeOutputs(run: Run, flags: OutputFlags): Promise<void> {
  const { renderReport } = await import('../../report/render.ts');
  writeOutputFiles(outputFiles(flags), (wanted) => renderReport(wanted, run));
}

/** `gating` is for `--mode ci` and the workflow gates. Elsewhere a council that reviewed in full exits 0. */
export function exitCodeOf(state: RunState, gating: boolean): ExitCode {
  if (state.status === 'interrupted') return EXIT.interrupted;
  const { on_fail, on_inconclusive } = state.rules.gate;
  switch (outcomeOf(state)) {
    case 'pass':
      return EXIT.pass;
    case 'inconclusive':
      return on_inconclusive === 'warn' ? EXIT.pass : EXIT.inconclusive;
    case 'fail':
      return (gating || unreviewed(state).length > 0) && on_fail === 'block' ? EXIT.fail : EXIT.pass;
  }
}

function streamEvents(run: Run): void {
  const fresh = run.events.slice(streamed.get(run) ?? 0);
  streamed.set(run, run.events.length);
  if (fresh.length > 0) process.stdout.write(renderEvents(run.state.id, fresh));
}
