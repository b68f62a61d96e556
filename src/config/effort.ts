/** How hard a model reasons, from least to most. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export type Effort = (typeof EFFORTS)[number];

/** The levels that every API with any has. */
export const COMMON_EFFORTS = ['low', 'medium', 'high'] as const;

/** The closest of the levels that a vendor has, which are listed from least to most. */
export function nearestEffort<T extends Effort>(effort: Effort, offered: readonly [T, ...T[]]): T {
  return offered.findLast((level) => EFFORTS.indexOf(level) <= EFFORTS.indexOf(effort)) ?? offered[0];
}
