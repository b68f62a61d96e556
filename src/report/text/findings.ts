import type { Severity } from '../../common/severity.ts';
import type { Stance } from '../../findings/finding.ts';
import type { Style } from '../paint.ts';
import type { Pen } from '../pen.ts';
import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import * as words from '../words/findings.ts';
import { dotted } from '../words/run.ts';

const SEVERITY_STYLES: Record<Severity, Style> = { critical: 'red', high: 'magenta', medium: 'yellow', low: 'cyan' };

const STANCE_MARKS: Record<Stance, [string, Style]> = {
  agree: ['✓', 'green'],
  dispute: ['✗', 'red'],
  withdraw: ['↩', 'yellow'],
  unsure: ['?', 'yellow'],
};

const INDENT = '     ';

export function findingRows(result: Result, pen: Pen): string[] {
  const tally = words.severityTally(result) || words.noFindings(result);
  if (!tally) return [];
  const counting = result.findings.filter(({ counts }) => counts);
  return [...pen.heading('Findings', tally), ...counting.flatMap((finding) => ['', ...rowsOf(finding, result, pen)])];
}

export function uncountedRows(result: Result, pen: Pen): string[] {
  const rows = result.findings.flatMap((finding) => {
    if (finding.counts) return [];
    const why = words.whyNotCounted(finding, result);
    const status = pen.paint(finding.status.replace('_', '-'), finding.status === 'fixed' ? 'green' : 'yellow');
    const about = pen.paint(dotted([finding.severity, words.placeOf(finding)]), 'dim');
    return [
      ...pen.line(leadOf(finding, pen), `${status}  ${finding.title}  ${about}`),
      ...(why ? pen.line(INDENT, pen.paint(why, 'dim')) : []),
    ];
  });
  return rows.length > 0 ? [...pen.heading('Not counted'), ...rows] : [];
}

export function waiverRows(result: Result, pen: Pen): string[] {
  const waivers = words.waiversOf(result);
  return waivers
    ? [...pen.heading('To dismiss a blocking finding'), ...pen.prose('  ', waivers.advice), '', waivers.yaml]
    : [];
}

function rowsOf(finding: FindingResult, result: Result, pen: Pen): string[] {
  const severity = pen.paint(finding.severity.toUpperCase(), 'bold', SEVERITY_STYLES[finding.severity]);
  const about = dotted([pen.paint(words.placeOf(finding), 'cyan'), pen.paint(words.tagsOf(finding, result), 'dim')]);
  return [
    ...pen.line(leadOf(finding, pen), `${severity}  ${pen.paint(finding.title, 'bold')}`),
    ...pen.line(INDENT, about),
    ...excerptOf(finding, pen),
    ...pen.prose(INDENT, finding.detail),
    ...(finding.fix ? pen.prose(`${INDENT}${pen.paint('Fix', 'green')}  `, finding.fix) : []),
    ...words
      .lastWords(finding)
      .flatMap((response) =>
        pen.line(
          `${INDENT}${pen.paint(...STANCE_MARKS[response.stance])} `,
          `${words.stanceOf(response, result)}${response.reason && `: ${pen.paint(response.reason, 'dim')}`}`,
        ),
      ),
    ...words.triageNotes(finding).flatMap((note) => pen.line(`${INDENT}${pen.paint('!', 'yellow')} `, note)),
  ];
}

function excerptOf({ evidence }: FindingResult, pen: Pen): string[] {
  return words.excerptRows(evidence).flatMap(({ number, mark, text, cited }) => {
    const gutter = `${INDENT}${cited ? pen.paint('▸', 'bold') : ' '} ${pen.paint(`${number} │`, 'dim')}`;
    const sign = pen.paint(mark, mark === '-' ? 'red' : 'green');
    return pen.code(`${gutter}${sign} `, cited ? text : pen.paint(text, 'dim'));
  });
}

function leadOf({ id }: FindingResult, pen: Pen): string {
  return `${pen.paint(id.padEnd(INDENT.length - 1), 'bold')} `;
}
