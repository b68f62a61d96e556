import type { RunState } from '../engine/state.ts';
import type { FindingResult } from '../report/result/findings.ts';
import { resultOf } from '../report/result/result.ts';
import { excerptRows, placeOf } from '../report/words/findings.ts';

const PAGE = 20;

/** The part of a review's result that is worth an agent's context, with a page of its findings. */
export function viewReview(state: RunState, skip = 0): object {
  const result = resultOf(state);
  const { run, status, outcome, verdict, score, reasons, override, synthesis, recommendations, notices } = result;
  const findings = result.findings.toSorted((a, b) => Number(b.counts) - Number(a.counts));
  const rest = findings.length - skip - PAGE;
  return {
    run,
    status,
    // The band of the scores says nothing of which option was chosen.
    ...(result.choices ? { choices: result.choices } : { verdict }),
    // Advice on a question has no gate to pass, and a "pass" beside its verdict would read as approval.
    outcome: result.gated || override || outcome === 'inconclusive' ? outcome : undefined,
    score,
    reasons,
    override: override ?? undefined,
    ...result.facts,
    preset: result.preset ?? undefined,
    subject: result.subject.description,
    scores: Object.fromEntries(result.dimensions.map(({ id, score: points }) => [id, points])),
    findings: findings.slice(skip, skip + PAGE).map(viewFinding),
    more_findings: rest > 0 ? `${rest} more: call collect with id "${run}" and skip ${skip + PAGE}.` : undefined,
    synthesis,
    recommendations,
    seats: result.seats.map(({ name, state: standing, failure, summary }) => ({
      name,
      state: standing,
      failure: failure ?? undefined,
      summary: synthesis ? undefined : summary,
    })),
    failed_checks: result.checks.filter((check) => check.state !== 'passed'),
    files_not_reviewed: result.coverage.skipped.length,
    notices: [...result.subject.notes, ...notices],
  };
}

function viewFinding(finding: FindingResult): object {
  const { id, severity, status, counts, duplicate_of, title, detail, fix } = finding;
  const brief = { id, severity, status, counts, at: placeOf(finding), title };
  const code = excerptRows(finding.evidence).map(({ number, mark, text }) => `${number} ${mark} ${text}`);
  const whole = { ...brief, ...(duplicate_of && { duplicate_of }), detail, code: code.join('\n'), fix };
  return counts || status === 'duplicate' ? whole : brief;
}
