import { count, oneLine } from '../../common/text.ts';
import { locationOf } from '../../findings/finding.ts';
import { indented } from '../../report/indent.ts';
import { dotted, SCRIPTED } from '../../report/words/run.ts';
import type { Briefing, DecisionResult, DecisionView, PhaseStatus, StatusResult } from './results.ts';

export const PHASE_MARKS: Record<PhaseStatus, string> = {
  pending: '○',
  in_progress: '●',
  hold: '!',
  passed: '✓',
  accepted: '✓',
};

/** What was understood of the plan. */
export function planLines(result: StatusResult): string[] {
  const phases = result.phases.flatMap((phase) => [
    '',
    dotted([`${phase.id}: ${phase.title}`, phase.status !== 'pending' && phase.status.replace('_', ' ')]),
    ...labelled('goal', phase.goal === phase.title ? [] : [phase.goal]),
    ...labelled('paths', [phase.allowed_paths.join(', ') || 'any']),
    ...labelled('runs', phase.verification),
    ...labelled('done when', phase.acceptance_criteria),
    ...labelled('not', phase.non_goals),
  ]);
  return [...headLines(result), ...phases, ...footLines(result)];
}

export function statusLines(result: StatusResult): string[] {
  const { worktree } = result;
  const phases = result.phases.map(({ id, title, status, patch_rounds: used }) =>
    dotted([
      `  ${PHASE_MARKS[status]} ${id}: ${title}`,
      status.replace('_', ' '),
      used > 0 && `${used} of ${count(result.max_patch_rounds, 'bounce')}`,
    ]),
  );
  const last = result.decisions.at(-1);
  return [
    ...headLines(result),
    ...phases,
    ...(last ? ['', ...rulingLines(last)] : []),
    ...(worktree ? ['', `The builder's work is on the branch ${worktree.branch}, in ${worktree.folder}`] : []),
    ...footLines(result),
  ];
}

export function briefingLines(result: Briefing): string[] {
  const { phase, prior_decision: prior, resume_reason: reason } = result;
  return [
    dotted([`${phase.id}: ${phase.title}`, `run ${result.run}`]),
    '',
    phase.text,
    ...(result.context ? ['', 'What the plan says outside its phases:', ...indented(result.context, 2)] : []),
    ...section('Non-goals:', result.non_goals),
    ...section('The gate will run:', result.checks),
    ...(prior ? ['', 'The last decision:', ...rulingLines({ ...prior, patch_targets: result.patch_targets })] : []),
    ...section('A person let the run go on:', reason ? [reason] : []),
    ...section('Rules:', result.rules),
    '',
    'Packet template:',
    JSON.stringify(result.packet_template, null, 2),
    ...footLines(result),
  ];
}

export function decisionLines(result: DecisionResult): string[] {
  return [...rulingLines(result), '', result.next_action, ...footLines(result)];
}

export function rulingLines({ phase, decision, decided_by, rationale, patch_targets, review }: DecisionView): string[] {
  return [
    dotted([
      decision ?? 'NO DECISION',
      phase,
      decided_by && `by the ${decided_by}`,
      review && `council show ${review}`,
    ]),
    ...indented(rationale, 2),
    ...patch_targets.flatMap(({ target_index, file, line, defect_class, title, evidence }) => [
      `  [${target_index}] ${oneLine(dotted([defect_class, locationOf({ path: file, line }), title]))}`,
      ...indented(evidence, 6),
    ]),
  ];
}

function headLines({ title, plan, run, status, profile, builder, reviewer, phases, scripted }: StatusResult): string[] {
  return [
    dotted([title, count(phases.length, 'phase'), status.replace('_', ' ')]),
    dotted([
      `run ${run}`,
      plan,
      `profile ${profile}`,
      builder && `builder ${builder}`,
      reviewer && `reviewer ${reviewer}`,
    ]),
    ...(scripted ? [SCRIPTED] : []),
  ];
}

function footLines({
  carryforwards,
  warnings,
  next_command: next,
}: StatusResult | Briefing | DecisionResult): string[] {
  return [
    ...section(
      'Carryforwards:',
      carryforwards.map(({ id, text }) => `${id}: ${text}`),
    ),
    ...(warnings.length > 0 ? ['', ...warnings.map((warning) => `! ${oneLine(warning)}`)] : []),
    ...(next ? ['', `Next: ${next}`] : []),
  ];
}

function section(heading: string, entries: readonly string[]): string[] {
  return entries.length > 0 ? ['', heading, ...entries.map((entry) => `  - ${oneLine(entry)}`)] : [];
}

function labelled(label: string, entries: readonly string[]): string[] {
  return entries.map((entry, index) => `  ${(index === 0 ? label : '').padEnd(11)}${oneLine(entry)}`);
}
