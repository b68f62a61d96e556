import type { Key } from 'ink';
import type { TextEdit } from '../text/text-box.ts';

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

/** A cell of the screen, counted from 0. */
export interface Mouse {
  key: 'click' | 'wheelup' | 'wheeldown';
  x: number;
  y: number;
}

export type Input = TextEdit | Mouse;

const MOUSE_REPORT = /^\[<(\d+);(\d+);(\d+)([Mm])$/;
const BUTTONS: Record<string, Mouse['key']> = { 0: 'click', 64: 'wheelup', 65: 'wheeldown' };

/** Ink's input under the names that key tables use. Keys that arrive together come as one string. */
export function inputsOf(input: string, key: Key): Input[] {
  const [, button, x, y, end] = MOUSE_REPORT.exec(input) ?? [];
  if (button === undefined) return keyNames(input, key).map((name) => ({ key: name }));
  const name = end === 'M' ? BUTTONS[button] : undefined;
  return name ? [{ key: name, x: Number(x) - 1, y: Number(y) - 1 }] : [];
}

function keyNames(input: string, key: Key): string[] {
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
