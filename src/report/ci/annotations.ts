import type { Severity } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import { disarm } from '../inert.ts';
import type { Result } from '../result/result.ts';
import { type Alert, alertsOf } from './alerts.ts';

type Level = 'error' | 'warning' | 'notice';

const LEVELS: Record<Severity, Level> = { critical: 'error', high: 'error', medium: 'warning', low: 'notice' };
// The runner keeps no more than these.
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 4096;

/** GitHub Actions annotations, the gravest first. */
export function renderAnnotations(result: Result): string {
  const alerts = alertsOf(result);
  return [...new Set(Object.values(LEVELS))]
    .flatMap((level) => alerts.filter(({ severity }) => LEVELS[severity] === level).slice(0, MOST_OF_A_LEVEL))
    .map(annotate)
    .join('');
}

/** One workflow command, which nothing in its text can end or follow with another. */
export function annotation(level: Level, message: string, properties: Record<string, string | number>): string {
  const list = Object.entries(properties).map(([name, value]) => `${name}=${encode(oneLine(`${value}`), /[%:,]/g)}`);
  return `::${level} ${list.join(',')}::${encode(message.slice(0, LONGEST_MESSAGE), /[%\r\n]/g)}\n`;
}

function annotate({ severity, title, text, location, finding }: Alert): string {
  return annotation(LEVELS[severity], text || title, {
    ...(location && { file: location.path, line: location.line, endLine: location.endLine }),
    title: oneLine(finding ? `${finding.id} ${severity}: ${title}` : title, 200),
  });
}

function encode(text: string, special: RegExp): string {
  return disarm(text).replace(special, encodeURIComponent);
}
