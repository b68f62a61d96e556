import type { Key } from 'ink';

const NAMED: [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pageup'],
  ['pageDown', 'pagedown'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'esc'],
  ['tab', 'tab'],
  ['backspace', 'backspace'],
  ['delete', 'delete'],
];
const CONTROLS: Record<string, string> = { '\r': 'enter', '\t': 'tab', '\b': 'backspace', '\u007f': 'backspace' };

/** Ink's input as the names that key tables use. Keys that arrive together come as one string. */
export function keyNames(input: string, key: Key): string[] {
  const name = NAMED.find(([flag]) => key[flag])?.[1];
  if (name === 'esc') return [name];
  if (name === 'tab') return [key.shift ? 'shift+tab' : name];
  if (key.ctrl || key.meta) return [`${key.ctrl ? 'ctrl' : 'alt'}+${name ?? input}`];
  if (name) return [name];
  return Array.from(input, (letter) => {
    const code = letter.charCodeAt(0);
    return CONTROLS[letter] ?? (code < 32 ? `ctrl+${String.fromCharCode(code + 96)}` : letter);
  });
}
