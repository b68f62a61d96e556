import { CouncilError, EXIT } from '../../common/errors.ts';
import { type Folders, findFolders } from '../../config/folders.ts';
import type { Run } from '../../engine/run.ts';
import type { RunSummary } from '../../record/summary.ts';
import { type Format } from '../../report/formats.ts';
import { renderEvents } from '../../report/ndjson.ts';
import type { Look } from '../../report/paint.ts';
import { lookOf } from '../../report/paint.ts';
import { renderReport } from '../../report/render.ts';
import { compositeOf } from '../../workflows/stored-runs.ts';
import type { RunReport } from '../../workflows/workflow.ts';
import { checkOutputFile, outputFiles, writeOutputFiles } from './files.ts';
import { isPlainFormat, renderPlain, reviewFormatIn } from './print.ts';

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
export async function findFoldersFor(flags: OutputFlags): Promise<Folders> {
  return { ...(await findFolders()), outputs: outputFiles(flags).map(({ path }) => path) };
}

/** For NDJSON, puts each event on stdout as it happens. Returns a function that stops. */
export function streamRun(run: Run, { format }: OutputFlags): () => void {
  if (format !== 'ndjson') return () => {};
  streamEvents(run);
  return run.subscribe(() => streamEvents(run));
}

/** Prints the report, then writes every `--output`. */
export async function printResult(run: Run, flags: OutputFlags): Promise<void> {
  const { format = 'text' } = flags;
  if (format === 'ndjson') streamEvents(run);
  else await writeOut(renderReport(format, run, lookOf(process.stdout)));
  writeOutputs(run, flags);
}

export function writeOutputs(run: Run, flags: OutputFlags): void {
  writeOutputFiles(outputFiles(flags), (wanted) => renderReport(wanted, run));
}

/** Prints where a phase run, pair or fix stands, then writes every `--output`. */
export async function printReport({ json, text, review }: RunReport, flags: OutputFlags): Promise<void> {
  const render = (format: Format, look: Look = {}): string => {
    if (review && format !== 'text' && format !== 'json') return renderReport(format, review);
    if (isPlainFormat(format)) return renderPlain(format, json, () => text(look));
    throw new CouncilError(
      `There is no review yet to print as ${format}.`,
      '`council resume` carries on.',
      EXIT.inconclusive,
    );
  };
  await writeOut(render(flags.format ?? 'text', lookOf(process.stdout)));
  writeOutputFiles(outputFiles(flags), render);
}

/** The formats beyond the plain ones list the findings of one review, which a phase run or a pair is not. */
export async function requireOwnFormats(folders: Folders, run: RunSummary, flags: OutputFlags): Promise<void> {
  const other = reviewFormatIn(flags);
  const composite = other && (await compositeOf(run));
  if (!composite || composite.printsAsReview) return;
  const review = await composite.reviewOf(run.id, folders);
  throw new CouncilError(
    `Run ${run.id} is a ${run.kind} run, which is printed as text, Markdown or JSON.`,
    review
      ? `\`council show ${review} --format ${other}\` prints its latest review.`
      : `Once it has had a review, \`council show REVIEW --format ${other}\` prints that.`,
  );
}

/** A pipe takes a long report in parts, and the process may exit as soon as this returns. */
export function writeOut(text: string): Promise<unknown> {
  return new Promise((written) => process.stdout.write(text, written));
}

function streamEvents(run: Run): void {
  const fresh = run.events.slice(streamed.get(run) ?? 0);
  streamed.set(run, run.events.length);
  if (fresh.length > 0) process.stdout.write(renderEvents(run.state.id, fresh));
}
