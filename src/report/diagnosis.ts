import { styleText } from 'node:util';
import { count, oneLine, plain } from '../common/text.ts';
import type { Diagnosis, Health, HealthStatus, SeatHealth } from '../seats/doctor/health.ts';

const MARKS: Record<HealthStatus, [mark: string, color: Parameters<typeof styleText>[0]]> = {
  ok: ['✓', 'green'],
  warning: ['!', 'yellow'],
  problem: ['✗', 'red'],
  absent: ['-', 'dim'],
};

/** What `council doctor` prints. */
export function renderDiagnosis({ seats, checks }: Diagnosis): string {
  const all = [...seats, ...checks];
  const width = Math.max(...all.map(({ name }) => name.length));
  const indent = `\n${' '.repeat(width + 6)}`;
  const row = ({ name, status, detail, fix }: Health): string => {
    const [mark, color] = MARKS[status];
    const text = fix ? `${detail}\n${status === 'absent' ? 'to add it' : 'fix'}: ${fix}` : detail;
    return `  ${styleText(color, mark)} ${oneLine(name).padEnd(width)}  ${plain(text).replaceAll('\n', indent)}`;
  };
  const problems = all.filter(({ status }) => status === 'problem').length;
  const hint = seats.some(({ live }) => live) ? '' : ' `council doctor --live` makes one tiny call to each seat.';
  return [
    'Seats',
    ...seats.map((seat) => row({ ...seat, detail: describeSeatHealth(seat) })),
    '',
    'Setup',
    ...checks.map(row),
    '',
    problems > 0 ? `${count(problems, 'thing')} to fix.` : `Nothing to fix.${hint}`,
    '',
  ].join('\n');
}

function describeSeatHealth({ detail, version, tested_version: tested, payer, live }: SeatHealth): string {
  const comparison = tested && (tested === version ? ' (as tested)' : ` (tested: ${tested})`);
  return [
    version && version + (comparison ?? ''),
    detail,
    payer && `paid by ${payer}`,
    live?.ok && `${live.model ?? 'it'} answered in ${(live.ms / 1000).toFixed(1)} s`,
  ]
    .filter(Boolean)
    .join(' · ');
}
