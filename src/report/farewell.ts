import { count, oneLine } from '../common/text.ts';
import type { RunState } from '../engine/state.ts';
import { disarm } from './inert.ts';
import { resultOf } from './result/result.ts';
import { placeOf } from './words/findings.ts';
import { proofLabel } from './words/proof.ts';
import { causeOf, dotted, headline, SCRIPTED, standing, subjectLine, timeAndSpending } from './words/run.ts';

const MOST_FINDINGS = 5;

/** The few lines that stay in the scrollback when the room closes. */
export function renderFarewell(state: RunState): string {
  const result = resultOf(state);
  const { word, reasons } = headline(result);
  const counting = result.findings.filter(({ counts }) => counts);
  const details = [
    ...result.seats.filter(({ failure }) => failure).map((seat) => `✗ ${seat.label}: ${causeOf(seat, result)}`),
    ...counting
      .slice(0, MOST_FINDINGS)
      .map((finding) =>
        dotted([
          `${finding.id} ${finding.severity}`,
          finding.proof && proofLabel(finding.proof).label,
          placeOf(finding),
          finding.title,
        ]),
      ),
    ...(counting.length > MOST_FINDINGS ? [`and ${count(counting.length - MOST_FINDINGS, 'more finding')}`] : []),
  ];
  const lines = [
    oneLine(dotted([word, reasons[0], standing(result)])),
    ...(result.choices
      ? reasons
          .slice(1)
          .slice(-1)
          .map((answer) => oneLine(answer))
      : []),
    oneLine(dotted([result.preset ?? result.kind, subjectLine(result), timeAndSpending(result)])),
    ...details.map((line) => `  ${oneLine(line, 160)}`),
    result.scripted ? SCRIPTED : `Run ${result.run}: \`council show ${result.run}\` prints the report.`,
  ];
  return disarm(`${lines.join('\n')}\n`);
}
