import { oneLine, plain } from '../../common/text.ts';
import { disarm } from '../inert.ts';
import type { Result } from '../result/result.ts';
import { placeOf, whyNotCounted } from '../words/findings.ts';
import { causeOf, headline } from '../words/run.ts';
import { type Alert, alertsOf, isIncomplete } from './alerts.ts';

type Problem = 'failure' | 'error' | 'skipped';

interface TestCase {
  group: string;
  /** Unique, since GitLab drops a name that repeats. */
  name: string;
  file?: string;
  problem: Problem | null;
  message: string;
  text: string;
  /** The text is worth showing even without a problem. */
  isTold?: boolean;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A case for the outcome, and one for each finding and seat. What kept the review from happening is an error. */
export function renderJUnit(result: Result): string {
  const cases = [
    outcomeCase(result),
    ...alertsOf(result).flatMap(findingCase),
    ...uncountedCases(result),
    ...seatCases(result),
  ];
  const amount = (wanted: Problem): number => cases.filter(({ problem }) => problem === wanted).length;
  const totals = attributes({
    name: `council ${result.preset ?? result.kind}`,
    tests: cases.length,
    failures: amount('failure'),
    errors: amount('error'),
    skipped: amount('skipped'),
    time: (result.duration_ms ?? 0) / 1000,
  });
  const suite = [`  <testsuite ${totals}>`, ...cases.map(renderCase), '  </testsuite>'];
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${totals}>`, ...suite, '</testsuites>'];
  return disarm(`${lines.join('\n')}\n`);
}

function outcomeCase(result: Result): TestCase {
  const { word, reasons } = headline({ ...result, gated: true });
  const failure = result.outcome === 'fail' ? 'failure' : null;
  const problem = failure ?? (isIncomplete(result) ? 'error' : null);
  return {
    group: 'run',
    name: 'outcome',
    problem,
    message: word,
    text: reasons.join('\n'),
    isTold: result.choices !== null,
  };
}

function findingCase({ rule, title, text, location, finding }: Alert): TestCase[] {
  if (!finding) return [];
  return [
    {
      group: rule.replace('/', '.'),
      name: `${finding.id} ${title}`,
      file: location?.path,
      problem: 'failure',
      message: `${finding.severity}: ${title}`,
      text: `${placeOf(finding)} (${finding.severity})\n\n${text}`.trim(),
    },
  ];
}

function uncountedCases(result: Result): TestCase[] {
  return result.findings
    .filter(({ counts }) => !counts)
    .map((finding) => ({
      group: 'not-counted',
      name: `${finding.id} ${finding.title}`,
      problem: 'skipped',
      message: finding.status,
      text: whyNotCounted(finding, result),
    }));
}

function seatCases(result: Result): TestCase[] {
  return result.seats
    .filter(({ state }) => state !== 'not_asked')
    .map((seat) => {
      const isMissing = seat.failure !== null || seat.state === 'unfinished';
      // A seat that the review could do without must not fail a build that council passed.
      const problem = isIncomplete(result) ? 'error' : 'skipped';
      return {
        group: 'seats',
        name: seat.name,
        problem: isMissing ? problem : null,
        message: seat.failure?.kind ?? seat.state,
        text: seat.failure ? `${causeOf(seat, result)}\n${seat.failure.remedy}` : '',
      };
    });
}

function renderCase({ group, name, file, problem, message, text, isTold }: TestCase): string {
  const start = `    <testcase ${attributes({ classname: `council.${group}`, name, ...(file && { file }) })}`;
  if (!problem)
    return isTold ? `${start}>\n      <system-out>${escapeXml(text)}</system-out>\n    </testcase>` : `${start}/>`;
  return `${start}>\n      <${problem} ${attributes({ message })}>${escapeXml(text)}</${problem}>\n    </testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escapeXml(oneLine(String(value)))}"`)
    .join(' ');
}

/** XML cannot hold a control code, half a surrogate pair, U+FFFE or U+FFFF, even as an entity. */
function escapeXml(text: string): string {
  return plain(text).replace(/[&<>"\p{Surrogate}\ufffe\uffff]/gu, (character) => ENTITIES[character] ?? '\ufffd');
}
