import stringWidth from 'fast-string-width';
import type { Severity } from '../../common/severity.ts';
import type { Stance } from '../../findings/finding.ts';
import type { Style } from '../paint.ts';
import type { Pen } from '../pen.ts';
import type { FindingResult } from '../result/findings.ts';
import type { Result } from '../result/result.ts';
import * as words from '../words/findings.ts';
import type { ProofWords } from '../words/proof.ts';
import { proofLabel, proofListings, proofWords } from '../words/proof.ts';
import { dotted } from '../words/run.ts';

const SEVERITY_STYLES: Record<Severity, Style> = { critical: 'red', high: 'magenta', medium: 'yellow', low: 'cyan' };

const STANCE_MARKS: Record<Stance, [string, Style]> = {
  agree: ['✓', 'green'],
  dispute: ['✗', 'red'],
  withdraw: ['↩', 'yellow'],
  unsure: ['?', 'yellow'],
};

const PROOF_STYLES: Record<ProofWords['tone'], Style> = { strong: 'green', weak: 'yellow', none: 'dim' };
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
      ...proofRows(finding, result, pen),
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
  const about = dotted([pen.paint(words.placeOf(finding), 'cyan'), pen.paint(words.tagsOf(finding, result), 'dim')]);
  return [
    ...titleRows(finding, pen),
    ...pen.line(INDENT, about),
    ...proofRows(finding, result, pen),
    ...excerptOf(finding, pen),
    ...pen.prose(INDENT, finding.detail),
    ...fixRows(INDENT, finding.fix, pen),
    ...words
      .alsoRaised(finding, result)
      .flatMap(({ lead, text, fix }) => [
        ...pen.line(`${INDENT}${pen.paint('+', 'dim')} `, lead),
        ...(text ? pen.prose(`${INDENT}  `, text) : []),
        ...fixRows(`${INDENT}  `, fix, pen),
      ]),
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

/** A finding's proof in full: its values, its script and what that printed. */
export function proofSheetRows(finding: FindingResult, result: Result, pen: Pen): string[] {
  const { proof } = finding;
  const said = words.lastWords(finding).at(-1);
  const excuse = `No seat gave a proof.${said?.reason ? ` ${words.stanceOf(said, result)}: ${said.reason}` : ''}`;
  const listings = (proof ? proofListings(proof, result.subject) : []).flatMap(({ title, text }) => [
    '',
    ...pen.line(INDENT, pen.paint(title, 'bold')),
    ...text.split('\n').flatMap((line) => pen.code(`${INDENT}${pen.paint('│', 'dim')} `, line)),
  ]);
  return [
    ...titleRows(finding, pen),
    ...(proof ? proofRows(finding, result, pen) : pen.line(INDENT, excuse)),
    ...listings,
  ];
}

function fixRows(indent: string, fix: string | null, pen: Pen): string[] {
  return fix ? pen.prose(`${indent}${pen.paint('Fix', 'green')}  `, fix) : [];
}

function titleRows(finding: FindingResult, pen: Pen): string[] {
  const severity = pen.paint(finding.severity.toUpperCase(), 'bold', SEVERITY_STYLES[finding.severity]);
  const proof = finding.proof && proofLabel(finding.proof);
  const parts = [severity, proof && pen.paint(proof.label, PROOF_STYLES[proof.tone]), pen.paint(finding.title, 'bold')];
  return pen.line(leadOf(finding, pen), parts.filter(Boolean).join('  '));
}

function proofRows({ proof }: FindingResult, { subject }: Result, pen: Pen): string[] {
  if (!proof) return [];
  const { values, notes } = proofWords(proof, subject);
  const shown = values.map(([what, value]) => `${pen.paint(what, 'dim')} ${value}`);
  const fits = stringWidth(INDENT + shown.join('   ')) <= pen.width;
  const rows = fits && shown.length > 0 ? [shown.join('   ')] : shown;
  return [...rows, dotted(notes)].filter(Boolean).flatMap((row) => pen.line(INDENT, row));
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
