import type { Severity } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import { toJson } from '../json.ts';
import { escapeProse } from '../markdown/escape.ts';
import type { Result } from '../result/result.ts';
import { alertsOf, locationOrFirstFile } from './alerts.ts';

const SEVERITIES: Record<Severity, string> = { critical: 'blocker', high: 'critical', medium: 'major', low: 'minor' };

/** A GitLab Code Quality report. GitLab shows `description` as plain text, and `content.body` as Markdown. */
export function renderGitLab(result: Result): string {
  return toJson(
    alertsOf(result).map((alert) => {
      const { path, line, endLine } = locationOrFirstFile(alert, result);
      return {
        description: alert.finding ? alert.title : oneLine(`${alert.title}: ${alert.text}`),
        content: { body: escapeProse(alert.text) },
        check_name: alert.rule,
        fingerprint: alert.fingerprint,
        severity: SEVERITIES[alert.severity],
        location: { path, lines: { begin: line, end: endLine } },
      };
    }),
  );
}
