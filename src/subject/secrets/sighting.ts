/** Offsets in a text, `end` exclusive. A span never holds a line feed. */
export interface TextRange {
  start: number;
  end: number;
}

/**
 * Every value is masked. Only the first two grades become findings, since nobody can refute those.
 * - `live`: surely a credential that opens something.
 * - `sample`: surely a credential, but made for tests, examples or development.
 * - `doubtful`: perhaps a credential.
 * - `public`: a key that is meant to be published, whatever another rule takes it for.
 * - `setting`: a value that is masked only for the file that it is in.
 */
export type SecretGrade = 'live' | 'sample' | 'doubtful' | 'public' | 'setting';

/** A value to mask. */
export interface SecretSighting {
  kind: string;
  spans: TextRange[];
  grade: SecretGrade;
}

/** The span of a match's group `value`. The pattern needs the `d` flag. */
export function spanOfValue(match: RegExpMatchArray): TextRange {
  const [start, end] = match.indices?.groups?.value ?? [0, 0];
  return { start, end };
}

/** What stands before an offset on its line, as far as it can name the value there. */
export function leadOf(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 120), offset);
  return before.slice(before.lastIndexOf('\n') + 1);
}

export function textOf(text: string, spans: TextRange[]): string {
  return spans.map(({ start, end }) => text.slice(start, end)).join('');
}
