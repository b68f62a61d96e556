// What JSON leaves raw but a terminal or a CI runner would act on: C1 codes, reordering marks and `##[`.
const ACTIVE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#\w*\[)/g;

/** JSON that is safe to print and parses to the very same value. An indent of 0 gives one line. */
export function toJson(value: unknown, indent = 2): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, indent).replace(ACTIVE, escape)}\n`;
}
