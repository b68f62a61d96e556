import { parse } from 'node:path';

export const ANTIGRAVITY_TERMS =
  "Google's terms forbid other programs to use Antigravity with a personal login, and Google has suspended accounts for it. " +
  'GEMINI_API_KEY alone does not replace that login. The seat `gemini` with a key has no such risk.';

export const GET_ANTIGRAVITY = 'Get Antigravity CLI from https://antigravity.google.';

/** By its program, whatever the seat is called. */
export function isAntigravity([program = '']: readonly string[] = []): boolean {
  return parse(program).name === 'agy';
}
