import { CouncilError } from '../../common/errors.ts';
import type { Severity } from '../../common/severity.ts';
import { oneLine } from '../../common/text.ts';
import { DAY_MS, HOUR_MS } from '../../common/time.ts';
import { type LabelHistory, labelOf } from './records.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf } from './terms.ts';

const DEFAULT_HOURS = 24;
const MOST_HOURS = 24 * 365;

/** Whether a case B finding blocks, and why in words. */
export interface Blocking {
  blocks: boolean;
  /** When an unlabelled P1 closes as advisory, in ISO 8601. */
  until: string | null;
  why: string;
}

export function readGraceHours(): number {
  const text = process.env.COUNCIL_TRIAGE_HOURS?.trim() ?? '';
  const hours = text === '' ? DEFAULT_HOURS : Number(text);
  if (hours >= 0 && hours <= MOST_HOURS) return hours;
  throw new CouncilError(
    `COUNCIL_TRIAGE_HOURS is "${oneLine(text, 40)}", which is not a number of hours from 0 to ${MOST_HOURS}.`,
    `Set it to a number such as 48, or unset it for ${DEFAULT_HOURS}.`,
  );
}

/**
 * The one rule of whether a substantiated finding blocks. A critical one always does: the peer's record, the routing
 * matrix, labels and the clock bear only on a high one.
 */
export function blockingOf(severity: Severity, history: LabelHistory | undefined, state: RailCheck): Blocking {
  if (severity === 'critical') return { blocks: true, until: null, why: 'critical, so no label lifts the block' };
  if (advisoryOf(state).length > 0)
    return { blocks: false, until: null, why: 'high, on which the peer only advises here' };
  const { asOf: now, graceHours } = state.rules.workflow;
  const label = labelOf(history);
  if (label === 'fp') return { blocks: false, until: null, why: 'high, labelled a false positive' };
  if (label === 'tp') return { blocks: true, until: null, why: 'high, labelled a true positive' };

  const { since = null, labels = [] } = history ?? {};
  const grace = graceHours * HOUR_MS;
  const extension = labels.some((one) => one.label === 'triage_pending') ? DAY_MS : 0;
  // Time under a label that was taken back is not time unlabelled.
  const reopened = labels.filter(
    (one, index) => one.label === 'retracted' && labels[index - 1]?.label !== 'triage_pending',
  );
  const end = Math.max((since ?? now) + grace + extension, ...reopened.map(({ at }) => at + grace));
  const until = new Date(end).toISOString();
  const when = `${until.slice(0, 16).replace('T', ' ')} UTC`;
  return since === null || now < end
    ? { blocks: true, until, why: `high, so it blocks until it is labelled or until ${when}` }
    : { blocks: false, until, why: `high, but it got no label and stopped blocking at ${when}` };
}
