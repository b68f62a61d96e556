import type * as Sarif from 'sarif';
import { version } from '../../../package.json';
import { digest } from '../../common/hash.ts';
import type { Severity } from '../../common/severity.ts';
import { toJson } from '../json.ts';
import { escapeLine, escapeProse } from '../markdown/escape.ts';
import type { Result } from '../result/result.ts';
import { type Alert, alertsOf, isIncomplete, locationOrFirstFile } from './alerts.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS: Record<Severity, Sarif.Result.level> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
};
const HELP = "The run's report has the evidence. Fix the code, or dismiss a finding with `council waive`.";

/** SARIF 2.1.0, with everything that GitHub code scanning requires beyond the schema. */
export function renderSarif(result: Result): string {
  const alerts = alertsOf(result);
  const rules = [...new Map(alerts.map((alert) => [alert.rule, ruleOf(alert)])).values()];
  // Under the whole change's category, a part of it would close the alerts of the rest.
  const part = result.subject.paths ? `-${digest(result.subject.paths)}` : '';
  const run: Sarif.Run = {
    tool: { driver: { name: 'council', version, rules } },
    // Up to the last slash this is the category, which keeps a workflow's alerts apart from a council's.
    automationDetails: { id: `council/${result.preset ?? result.kind}${part}/${result.run}` },
    invocations: [{ executionSuccessful: !isIncomplete(result) }],
    columnKind: 'utf16CodeUnits',
    results: alerts.map((alert) => resultOfAlert(alert, result)),
    properties: { run: result.run, outcome: result.outcome, score: result.score, choices: result.choices ?? undefined },
  };
  return toJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] } satisfies Sarif.Log);
}

function ruleOf({ rule, about }: Alert): Sarif.ReportingDescriptor {
  return { id: rule, shortDescription: { text: about }, fullDescription: { text: `${about}.` }, help: { text: HELP } };
}

function resultOfAlert(alert: Alert, result: Result): Sarif.Result {
  const { rule, severity, title, text, fingerprint, finding } = alert;
  const { path, line, endLine } = locationOrFirstFile(alert, result);
  const last = finding?.evidence.excerpt.find(({ number, mark }) => number === endLine && mark !== '-');
  const region = { startLine: line, startColumn: 1, endLine, endColumn: (last?.text.length || 1) + 1 };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: {
      // Even in SARIF's plain text, brackets make a link.
      text: escapePlaceholders(`${title}\n\n${text}`.trim().replace(/[\\[\]]/g, '\\$&')),
      markdown: escapePlaceholders(`${escapeLine(title)}\n\n${escapeProse(text)}`.trim()),
    },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(path) }, region } }],
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1` },
    properties: {
      severity,
      finding: finding?.id,
      status: finding?.status,
      blocking: finding?.blocking,
      proof: finding?.proof?.state,
    },
  };
}

function escapePlaceholders(message: string): string {
  return message.replace(/[{}]/g, '$&$&');
}

function uriOf(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
