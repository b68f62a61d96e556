/** A line of a key table. The table drives dispatch, the footer, the help and the manual. */
export interface Binding<Context> {
  /** A character, or a name such as `enter`, `shift+tab` or `ctrl+c`. */
  keys: readonly string[];
  /** How the keys are written for people, when a plain list of them would not do. */
  shown?: string;
  help: string;
  group: string;
  /** The key and a word for it in the footer. */
  hint?: readonly [key: string, word: string];
  /** Another word for the hint, while the key does the second thing that its help names. */
  wordNow?(context: Context): string | null;
  /** Puts the hint first, for a key that is seldom of use and then matters most. */
  urgent?: boolean;
  /** False leaves the hint out for now; the key still works. */
  hinted?(context: Context): boolean;
  /** False hands the key on, to a later line or to the text box. */
  applies?(context: Context): boolean;
  /** Why the key cannot act now. */
  refusal?(context: Context): string | null;
  run(context: Context, key: string): void | Promise<void>;
}

/** A binding that knows its context. */
export type Key = Binding<void>;

/** The group whose hints keep their place at the footer's right end. */
export const GENERAL = 'General';

const NAMES: Record<string, string> = { up: '↑', down: '↓', left: '←', right: '→', pageup: 'PgUp', pagedown: 'PgDn' };

export function bindKeys<Context>(table: readonly Binding<Context>[], context: Context): Key[] {
  return table
    .filter((binding) => binding.applies?.(context) ?? true)
    .map((binding) => ({
      ...binding,
      applies: undefined,
      wordNow: undefined,
      hint: binding.hint && [binding.hint[0], binding.wordNow?.(context) ?? binding.hint[1]],
      hinted: () => binding.hinted?.(context) ?? true,
      refusal: () => binding.refusal?.(context) ?? null,
      run: (_, key) => binding.run(context, key),
    }));
}

/** "j ↓", "Shift+Tab". */
export function describeKeys({ keys, shown }: Pick<Key, 'keys' | 'shown'>): string {
  const nameOf = (key: string): string =>
    NAMES[key] ?? (key.length === 1 ? key : key.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()));
  return shown ?? keys.map(nameOf).join(' ');
}
