import { SEVERITIES } from '../../common/severity.ts';
import { currentSources, isSetAside, locationOf, otherWordings, type Stance } from '../../findings/finding.ts';
import type { ProofObjection } from '../../findings/proof.ts';
import { WAIVER_FILE } from '../../subject/skip.ts';
import type { EvidenceResult, FindingResult, ResponseResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import { dotted, labelOf } from './run.ts';

const VERBS: Record<Stance, string> = {
  agree: 'agrees',
  dispute: 'disputes',
  withdraw: 'withdraws',
  unsure: 'is unsure',
};

export const OBJECTIONS: Record<ProofObjection, string> = {
  intended: 'the behaviour is intended',
  script: 'the script shows something else',
};
const LONGEST_CODE_LINE = 240;
const LONGEST_EXCERPT = 14;

/** "1 critical · 2 high", of those that count. */
export function severityTally({ findings }: Result): string {
  return dotted(
    SEVERITIES.map((severity) => {
      const amount = findings.filter((finding) => finding.counts && finding.severity === severity).length;
      return amount > 0 && `${amount} ${severity}`;
    }),
  );
}

/** Null where silence would read as a clean review that did not happen. */
export function noFindings({ findings, computed_outcome, seats }: Result): string | null {
  if (computed_outcome === 'inconclusive' || !seats.some(({ state }) => state === 'answered' || state === 'partial'))
    return null;
  return findings.length > 0 ? 'none that count' : 'none';
}

export function placeOf(finding: FindingResult): string {
  const { path, line, end_line, evidence } = finding;
  const end = line !== null && end_line !== null && end_line > line ? `-${end_line}` : '';
  const cell = evidence.excerpt.find(({ cited }) => cited)?.cell;
  const remarks = [cell && `cell ${cell}`, evidence.side === 'old' && 'removed'].filter(Boolean).join(', ');
  return path === null ? '' : `${locationOf(finding)}${end}${remarks && ` (${remarks})`}`;
}

/** Who stands behind a finding, and what else is known about it. */
export function tagsOf(finding: FindingResult, result: Result): string {
  const names = (seats: string[]): string => seats.map((seat) => labelOf(result, seat)).join(' and ');
  const later = [...new Set(finding.sources.map(({ seat }) => seat))].filter((seat) => !finding.support.includes(seat));
  return dotted([
    finding.dimension,
    finding.rubric_id,
    finding.floor && 'floor check',
    finding.support.length > 0 && `raised by ${names(finding.support)}`,
    finding.raised_by ? `raised by ${finding.raised_by}` : later.length > 0 && `raised in debate by ${names(later)}`,
    finding.evidence.state === 'uncited' && !finding.floor && 'uncited',
    finding.status === 'disputed' && 'DISPUTED',
    finding.history === 'open' ? !isSetAside(finding.status) && 'still open' : finding.history,
    finding.triage.applied && 'fix applied',
    finding.triage.accepted && 'accepted',
  ]);
}

/** What the user's word, or a waiver that does not count yet, says about a counting finding. */
export function triageNotes({ triage: { severity, waiver, overrules } }: FindingResult): string[] {
  return [
    overrules && `It counts on the user's word, who accepted it when it was ${overrules.replace('_', '-')}`,
    severity && `Severity set to ${severity.to}: ${severity.reason}`,
    waiver?.pending && `A waiver in this change counts only with --accept-new-waivers (${waiver.by}: ${waiver.reason})`,
  ].filter((note) => typeof note === 'string');
}

/** How the other seats put a merged finding, and the findings that are folded into it. */
export function alsoRaised(
  finding: FindingResult,
  result: Result,
): { lead: string; text: string; fix: string | null }[] {
  const merged = otherWordings(finding).map((source) => ({ ...source, from: '' }));
  const folded = result.findings
    .filter(({ duplicate_of }) => duplicate_of === finding.id)
    .flatMap((one) => currentSources(one).map((source) => ({ ...source, from: dotted([one.id, placeOf(one)]) })));
  return [...merged, ...folded].map(({ seat, severity, from, title, detail, fix }) => ({
    lead: `${labelOf(result, seat)} (${dotted([severity, from])})${title === finding.title ? '' : `: ${title}`}`,
    text: detail === finding.detail ? '' : detail,
    fix: fix === finding.fix ? null : fix,
  }));
}

/** Each seat's last word, the chairman's at the end. */
export function lastWords({ responses }: FindingResult): ResponseResult[] {
  const latest = new Map(responses.map((response) => [`${response.by_chairman}/${response.seat}`, response]));
  return [...latest.values()].sort((a, b) => Number(a.by_chairman) - Number(b.by_chairman));
}

/** "Codex disputes (src/queue.ts:88, verified)". */
export function stanceOf(
  { seat, by_chairman, stance, severity, evidence, because, same_as }: ResponseResult,
  result: Result,
): string {
  const cited = evidence?.path && `${locationOf(evidence)}, ${evidence.state === 'failed' ? 'not ' : ''}verified`;
  const aside = [
    severity && stance === 'agree' && `as ${severity}`,
    same_as && `same as ${same_as}`,
    because && OBJECTIONS[because],
    cited,
  ]
    .filter(Boolean)
    .join('; ');
  return `${by_chairman && result.kind === 'council' ? 'The chairman' : labelOf(result, seat)} ${VERBS[stance]}${aside && ` (${aside})`}`;
}

/** Why a finding does not count. */
export function whyNotCounted(finding: FindingResult, result: Result): string {
  const said = (stance: Stance): string | null => {
    const response = lastWords(finding).findLast((last) => last.stance === stance);
    return response ? `${stanceOf(response, result)}: ${response.reason}` : null;
  };
  const { status, evidence, triage } = finding;
  if (status === 'waived') return `Dismissed by ${triage.waiver?.by}: ${triage.waiver?.reason}`;
  if (triage.withdrawn) return `Taken back by ${finding.raised_by}.`;
  if (finding.duplicate_of) return `The same defect as ${finding.duplicate_of}.`;
  if (finding.proof?.rerun?.result === 'right') return 'The script that reproduced it passes now.';
  if (status === 'unverified') return `Its citation fails: ${evidence.problem}`;
  if (status === 'pre_existing')
    return `It cites only code outside the change. ${said('dispute') ?? 'Nobody has ruled that the change causes it.'}`;
  return said(status === 'withdrawn' ? 'withdraw' : 'dispute') ?? '';
}

/** The waivers of the blocking findings, to be printed exactly as they are. */
export function waiversOf({ findings, outcome }: Result): { advice: string; yaml: string } | null {
  const waivable = findings.filter(({ waiver }) => waiver !== null);
  const command = `council waive ${waivable.map(({ id }) => id).join(' ')} --from result.json --reason "…"`;
  const advice = `Add its entry to \`${WAIVER_FILE}\` with your reason and name, or save the JSON result and run \`${command}\`. In CI it counts once merged, or with \`--accept-new-waivers\`.`;
  const yaml = waivable.map(({ id, waiver }) => `# ${id}\n${waiver}`).join('');
  return yaml === '' || outcome === 'pass' ? null : { advice, yaml: yaml.trimEnd() };
}

/** The cited code with its numbers, cut to what a report has room for. */
export function excerptRows({
  excerpt,
}: EvidenceResult): { number: string; mark: string; text: string; cited: boolean }[] {
  const first = Math.max(0, excerpt.findIndex(({ cited }) => cited) - 2);
  const lines = excerpt.slice(
    first,
    Math.min(first + LONGEST_EXCERPT, excerpt.findLastIndex(({ cited }) => cited) + 3),
  );
  const digits = Math.max(...lines.map(({ number }) => String(number).length));
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((at) => at >= 0));
  return lines.map(({ number, mark, text, cited }) => ({
    number: String(number).padStart(digits),
    mark,
    text: text.slice(indent, indent + LONGEST_CODE_LINE) + (text.length > indent + LONGEST_CODE_LINE ? '…' : ''),
    cited,
  }));
}
