/** Offsets in a text, `end` exclusive. A span never holds a line feed. */
export interface Span {
  start: number;
  end: number;
}

/** A value to mask. Only a sure one becomes a finding, since nobody can refute that. */
export interface Sighting {
  kind: string;
  spans: Span[];
  sure: boolean;
}

/** The span of a match's group `value`. The pattern needs the `d` flag. */
export function spanOfValue(match: RegExpMatchArray): Span {
  const [start, end] = match.indices?.groups?.value ?? [0, 0];
  return { start, end };
}

/** Whether a value only shows where a credential would go. */
export function isPlaceholder(value: string): boolean {
  return /x{6}|0{8}|\*{3}|\.{3}|example|placeholder|redacted|change[-_]?me|your[-_]|[-_]here$/i.test(value);
}
