import { appendFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { isIncomplete } from '../../report/ci/alerts.ts';
import { annotation, renderAnnotations } from '../../report/ci/annotations.ts';
import { renderMarkdown } from '../../report/markdown/render.ts';
import type { Result } from '../../report/result/result.ts';

/** A larger summary is dropped without a word. */
const SUMMARY_LIMIT = 1024 * 1024;

/** Writes the annotations, the step summary and the step's outputs. The runner reads commands on stderr too. */
export function reportToActions(result: Result): void {
  const { GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: outputs } = process.env;
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repo } = process.env;
  process.stderr.write(renderAnnotations(result));
  tryToWrite(outputs, (file) => appendFileSync(file, renderOutputs(result)));
  tryToWrite(summary, (file) => {
    const room = SUMMARY_LIMIT - (statSync(file, { throwIfNoEntry: false })?.size ?? 0) - 1;
    const blobsUrl = server && repo ? `${server}/${repo}/blob` : null;
    appendFileSync(file, `${renderMarkdown(result, { limit: room, blobsUrl })}\n`);
  });
  tryToWrite(receiptOf(result), (file) => writeFileSync(file, ''));
}

/** Whether this job shows the run already. Each step has a summary file of its own, so that cannot tell. */
export function wasReportedToActions(result: Result): boolean {
  return existsSync(receiptOf(result) ?? '');
}

export function warnInActions(message: string): void {
  process.stderr.write(annotation('warning', oneLine(message), { title: 'council' }));
}

function receiptOf({ run }: Result): string | undefined {
  const folder = process.env.RUNNER_TEMP;
  return folder && join(folder, `council-reported-${run}`);
}

function renderOutputs(result: Result): string {
  const { run, outcome, score, grade, verdict, findings } = result;
  const complete = !isIncomplete(result);
  const counting = findings.filter(({ counts }) => counts);
  const blocking = counting.filter(({ blocking }) => blocking).length;
  return Object.entries({ run, outcome, complete, score, grade, verdict, findings: counting.length, blocking })
    .map(([name, value]) => `${name}=${oneLine(String(value ?? ''))}\n`)
    .join('');
}

/** The review's exit code matters more than any of these files. */
function tryToWrite(file: string | undefined, write: (file: string) => void): void {
  try {
    if (file) write(file);
  } catch (error) {
    warnInActions(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
