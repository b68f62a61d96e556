/** `absent` is a seat that the user neither has nor asked for. Only `problem` needs fixing. */
export type HealthStatus = 'ok' | 'warning' | 'problem' | 'absent';

export interface Health {
  name: string;
  status: HealthStatus;
  detail: string;
  fix: string | null;
}

export interface SeatHealth extends Health {
  type: string;
  /** Null where nothing is installed for it: an API. */
  installed: boolean | null;
  version: string | null;
  tested_version: string | null;
  /** Null when only a call could tell. */
  logged_in: boolean | null;
  payer: string | null;
  live: { ok: boolean; ms: number; model: string | null } | null;
}

/** What a free look at a seat found. */
export type Probe = Pick<Health, 'status' | 'detail'> & Partial<SeatHealth>;

/** `council doctor --format json`. */
export interface Diagnosis {
  format: 1;
  ok: boolean;
  seats: SeatHealth[];
  checks: Health[];
}

/** False when either is unknown. */
export function isOlder(version: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(version && other && version.localeCompare(other, 'en', { numeric: true }) < 0);
}
