import { basename } from 'node:path';
import { shortCommit } from '../src/common/hash.ts';
import { isAtLeast, worstOf } from '../src/common/severity.ts';
import { count, listOf, oneLine } from '../src/common/text.ts';
import { spellSeatRef } from '../src/config/config.ts';
import type { Case } from './cases.ts';
import { isFinished, REVIEWERS, type Review, type Reviewer, type Spending, type Trial } from './results.ts';
import type { Setup } from './setup.ts';

type Findings = Review['findings'];

/** Markdown that also reads in a terminal. Only finished cases are counted, so both reviewers are scored on the same ones. */
export function renderReport(trials: readonly Trial[], skipped: readonly Case[]): string {
  const finished = trials.filter(isFinished);
  const unfinished = trials.filter((trial) => !isFinished(trial));
  const judged = finished.flatMap(({ judgement }) => judgement?.spent ?? []);
  return [
    ...new Set(trials.map(({ setup }) => describeSetup(setup))),
    ...(finished.length > 0 ? [totals(finished), caseTable(finished)] : []),
    `"Named" is model-judged, in ${count(sum(judged, 'turns'), 'further turn')}. A lasting commit may have a defect that nobody has found.`,
    ...list(
      'Not finished, and not counted',
      unfinished.map((one) => `${nameOf(one)}: ${one.problem ?? 'not started'}`),
    ),
    ...list('Left out', reasonsOf(skipped)),
  ].join('\n\n');
}

export function nameOf({ repository, commit }: Case): string {
  return oneLine(`${basename(repository)} ${shortCommit(commit)}`);
}

export function describeSetup({ members, chairman, alone, judge, config }: Setup): string {
  const council = `${listOf(members.map(spellSeatRef))}, chaired by ${spellSeatRef(chairman)}`;
  return `Council: ${council}, with proofs ${config.prove ? 'on' : 'off'}. Alone: ${spellSeatRef(alone)}. Judge: ${spellSeatRef(judge)}.`;
}

function totals(trials: readonly Trial[]): string {
  const regressions = trials.filter(({ fixed_by }) => fixed_by);
  const lasting = trials.filter(({ fixed_by }) => !fixed_by);
  const stoppedLasting = lasting.filter(({ council }) => council?.stopped);
  const share = (among: readonly Trial[], holds: (trial: Trial, by: Reviewer) => unknown): string[] =>
    REVIEWERS.map((by) => `${among.filter((trial) => holds(trial, by)).length} of ${among.length}`);
  const proved = (state: string): string[] =>
    share(regressions, (trial, by) => naming(trial, by).some(({ proof }) => proof === state)).with(1, '–');
  const spent = (key: keyof Spending): string[] =>
    REVIEWERS.map((by) => {
      const all = trials.flatMap((trial) => trial[by]?.spent ?? []);
      return all.some((one) => one[key] === null) ? 'not reported' : sum(all, key).toLocaleString('en');
    });
  return table([
    ['', 'The council', 'One seat alone'],
    ['Regressions stopped', ...share(regressions, (trial, by) => trial[by]?.stopped)],
    ['Defects named (model-judged)', ...share(regressions, (trial, by) => naming(trial, by).length > 0)],
    ['Named as critical or high', ...share(regressions, (trial, by) => hasGrave(naming(trial, by)))],
    ['Named and reproduced', ...proved('reproduced')],
    ['Named and shown', ...proved('shown')],
    ['Lasting commits stopped', ...share(lasting, (trial, by) => trial[by]?.stopped)],
    ['Of those, with a reproduced blocker', ...share(stoppedLasting, hasReproducedBlocker).with(1, '–')],
    ['Turns', ...spent('turns')],
    ['Tokens, as the seats report them', ...spent('tokens')],
    ['Tokens of prompts and answers, estimated', ...spent('estimated')],
  ]);
}

function caseTable(trials: readonly Trial[]): string {
  const rows = trials.map((trial) => [
    nameOf(trial),
    trial.fixed_by ? `fixed by ${shortCommit(trial.fixed_by)}` : 'lasting',
    ...REVIEWERS.map((by) => outcomeOf(trial, by)),
    trial.id,
  ]);
  return table([['Commit', 'Kind', 'The council', 'One seat alone', 'Results'], ...rows]);
}

function outcomeOf(trial: Trial, by: Reviewer): string {
  const findings = trial.fixed_by ? naming(trial, by) : (trial[by]?.findings ?? []);
  const worst = worstOf(findings.map(({ severity }) => severity));
  const named = worst ? `named as ${worst}` : 'not named';
  return [
    trial[by]?.stopped ? 'stopped' : 'passed',
    trial[by]?.inconclusive && 'inconclusive',
    trial.fixed_by ? named : worst && `worst ${worst}`,
    ['reproduced', 'shown'].find((state) => findings.some(({ proof }) => proof === state)),
  ]
    .filter(Boolean)
    .join(', ');
}

/** A reviewer's findings that name the defect which was later fixed. */
function naming(trial: Trial, by: Reviewer): Findings {
  return trial[by]?.findings.filter(({ id }) => trial.judgement?.[by].includes(id)) ?? [];
}

/** Such a commit did change behaviour, and may be a regression that nobody has fixed. */
function hasReproducedBlocker(trial: Trial, by: Reviewer): boolean {
  return hasGrave(trial[by]?.findings.filter(({ proof }) => proof === 'reproduced') ?? []);
}

function hasGrave(findings: Findings): boolean {
  return findings.some(({ severity }) => isAtLeast(severity, 'high'));
}

function sum(all: readonly Spending[], key: keyof Spending): number {
  return all.reduce((total, one) => total + (one[key] ?? 0), 0);
}

function reasonsOf(skipped: readonly Case[]): string[] {
  const reasons = skipped.map(({ skip = '' }) => oneLine(skip));
  return [...new Set(reasons)].map((reason) => `${reasons.filter((one) => one === reason).length} × ${reason}`);
}

function list(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [[`${heading}:`, ...items.map((item) => `- ${item}`)].join('\n')] : [];
}

function table([heading = [], ...rows]: string[][]): string {
  const widths = heading.map((cell, column) => Math.max(cell.length, ...rows.map((row) => row[column]?.length ?? 0)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}
