import type { Run } from '../engine/run.ts';
import { renderGitLab } from './ci/gitlab.ts';
import { renderJUnit } from './ci/junit.ts';
import { renderSarif } from './ci/sarif.ts';
import type { Format } from './formats.ts';
import { toJson } from './json.ts';
import { renderJsonLines } from './jsonl.ts';
import { renderMarkdown } from './markdown/render.ts';
import { renderEvents } from './ndjson.ts';
import type { Look } from './paint.ts';
import { resultOf } from './result/result.ts';
import { renderText } from './text/render.ts';

const RENDERERS: Record<Format, (run: Run, look: Look) => string> = {
  text: (run, look) => renderText(resultOf(run.state), look),
  markdown: (run) => renderMarkdown(resultOf(run.state)),
  json: (run) => toJson(resultOf(run.state)),
  jsonl: (run) => renderJsonLines(resultOf(run.state)),
  ndjson: (run) => renderEvents(run.state.id, run.events),
  sarif: (run) => renderSarif(resultOf(run.state)),
  gitlab: (run) => renderGitLab(resultOf(run.state)),
  junit: (run) => renderJUnit(resultOf(run.state)),
};

/** The whole report, ending with a line feed. */
export function renderReport(format: Format, run: Run, look: Look = {}): string {
  return RENDERERS[format](run, look);
}
