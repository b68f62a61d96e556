import { toJson } from './json.ts';
import type { FindingResult } from './result/findings.ts';
import type { Result } from './result/result.ts';

/** A finding a line, then the summary. Each line stands alone, so it carries a verification's tags too. */
export function renderJsonLines(result: Result): string {
  const { format, run, outcome, override, reasons, findings, facts, checks, coverage, notices } = result;
  const tags = Object.fromEntries(Object.entries(facts).filter(([name]) => name.startsWith('peer_review_')));
  const seatLayer = result.kind === 'verify' ? 'peer' : result.kind;
  const layerOf = ({ floor, raised_by }: FindingResult): string => (floor ? 'floor' : raised_by ? 'user' : seatLayer);
  const lines = findings
    .filter(({ history }) => history !== 'fixed')
    .map((finding) => ({ type: 'finding', ...finding, source_layer: layerOf(finding), ...tags }));
  const fixed = findings.filter(({ history }) => history === 'fixed').map(({ id }) => id);
  const summary = {
    type: 'summary',
    verdict: result.verdict,
    choices: result.choices ?? undefined,
    outcome,
    ...facts,
    fixed,
    override,
    reasons,
    checks,
    coverage,
    notices,
  };
  return [...lines, summary].map((line) => toJson({ format, run, ...line }, 0)).join('');
}
