import { linesText } from '../../report/inert.ts';
import { toJson } from '../../report/json.ts';

export interface FormatFlag {
  format: string;
}

/** Prints the result of a command that takes `textOrJson`. */
export function print({ format }: FormatFlag, json: object, lines: () => string[]): void {
  process.stdout.write(format === 'json' ? toJson({ format: 1, ...json }) : linesText(lines()));
}
