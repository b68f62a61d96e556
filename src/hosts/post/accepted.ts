import { CouncilError } from '../../common/errors.ts';
import { count } from '../../common/text.ts';
import { isAccepted } from '../../findings/finding.ts';
import type { Result } from '../../report/result/result.ts';

/** The outcome stays true. The seats' own summaries go with the other findings, since they tell of those too. */
export function acceptedOnly(result: Result): Result {
  const findings = result.findings.filter((finding) => isAccepted(finding) || (finding.raised_by && finding.counts));
  if (findings.length === 0) {
    throw new CouncilError(
      `No finding of run ${result.run} is accepted.`,
      `Accept some in the room, with \`council open ${result.run}\`, or post without --accepted.`,
    );
  }
  return {
    ...result,
    findings,
    synthesis: '',
    recommendations: [],
    rounds: [],
    seats: result.seats.map((seat) => ({ ...seat, summary: null })),
  };
}

/** Says so when the posted result lacks findings that count. */
export function leftOut(whole: Result, posted: Result): string[] {
  const others = whole.findings.filter((finding) => finding.counts && !posted.findings.includes(finding)).length;
  return others > 0 ? [`Only accepted findings are posted, which leaves out ${count(others, 'other')}.`] : [];
}
