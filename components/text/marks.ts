import { type Severity } from '../../src/common/severity.ts';
import { severityOf } from '../../src/engine/answers/words.ts';
import type { Evidence, Finding, Stance } from '../../src/findings/finding.ts';
import { supporters } from '../../src/findings/finding.ts';
import type { Tone } from './paint.ts';
import { type Span, span } from './row.ts';

export const SEVERITY_LOOKS: Record<Severity, { short: string; tone: Tone }> = {
  critical: { short: 'CRIT', tone: 'bad' },
  high: { short: 'HIGH', tone: 'violet' },
  medium: { short: 'MED', tone: 'warn' },
  low: { short: 'LOW', tone: 'blue' },
};

const STANCES: Record<Stance, { mark: string; verb: string; tone: Tone }> = {
  agree: { mark: '✓', verb: 'agrees with', tone: 'good' },
  dispute: { mark: '✗', verb: 'disputes', tone: 'bad' },
  withdraw: { mark: '−', verb: 'withdraws', tone: 'warn' },
  unsure: { mark: '?', verb: 'is unsure of', tone: 'warn' },
};

const OUTCOME_TONES: Record<string, Tone> = { pass: 'good', fail: 'bad' };

/** Takes a severity as a seat wrote it. */
export function severityBadge(severity: string): Span {
  const known = severityOf(severity);
  return known ? span(SEVERITY_LOOKS[known].short, SEVERITY_LOOKS[known].tone, 'bold') : span(severity, 'muted');
}

export function stanceOf(stance: string): (typeof STANCES)[Stance] {
  return Object.entries(STANCES).find(([name]) => name === stance.toLowerCase())?.[1] ?? STANCES.unsure;
}

export function evidenceMark({ state }: Evidence): Span {
  if (state === 'failed') return span('?', 'warn', 'bold');
  return state === 'uncited' ? span('·', 'muted') : span('✓', 'good');
}

/** "2/3": how many of the members raised it without seeing each other. */
export function supportOf(finding: Finding, members: number): string {
  if (finding.floor) return 'chk';
  return finding.raisedBy ? 'you' : `${supporters(finding).length}/${members}`;
}

export function scoreTone(score: number): Tone {
  return score >= 80 ? 'good' : score >= 60 ? 'warn' : 'bad';
}

export function outcomeTone(outcome: string): Tone {
  return OUTCOME_TONES[outcome] ?? 'warn';
}

/** A word on a coloured ground. */
export function badge(text: string, tone: Tone): Span {
  return span(` ${text} `, tone, 'inverse', 'bold');
}

/** "1:42". */
export function clock(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** "user_value" as "User value". */
export function titled(id: string): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll('_', ' ');
}
