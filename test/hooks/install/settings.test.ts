import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withHook, withoutHook } from '../../../src/hooks/install/agent-settings.ts';

const COMMAND = 'council hook run claude || exit 1';
const OWN = { hooks: [{ type: 'command', command: COMMAND, timeout: 900 }] };
const THEIRS = { hooks: [{ type: 'command', command: 'say done' }] };

test('any settings gain the hook once, and come back byte for byte', () => {
  const hooks = fc.constantFrom({}, { hooks: { PreToolUse: [THEIRS] } }, { hooks: { Stop: [THEIRS], Other: [] } });
  const rest = fc.dictionary(fc.constantFrom('model', 'url', 'é'), fc.constantFrom(1, 'http://a//b', ['x', { y: 2 }]));
  const look = fc.tuple(fc.constantFrom('', '\t', '    '), fc.constantFrom('\n', '\r\n'), fc.boolean(), fc.boolean());
  fc.assert(
    fc.property(hooks, rest, look, (some, others, [indent, eol, hasBom, hasComments]) => {
      const settings = { theme: 'dark', ...some, ...others };
      const json = `${JSON.stringify(settings, null, indent)}\n`;
      const text = (hasBom ? '\uFEFF' : '') + json.replaceAll('\n', (hasComments ? ' // why, ]' : '') + eol);
      const installed = withHook(text, 'claude', COMMAND);
      const errors = [];
      const Stop = [...(settings.hooks?.Stop ?? []), OWN];
      expect(parse(installed.trim(), errors)).toEqual({ ...settings, hooks: { ...settings.hooks, Stop } });
      expect(errors).toEqual([]);
      expect(withHook(installed, 'claude', COMMAND)).toBe(installed);
      expect(withoutHook(installed, 'claude')).toBe(text);
    }),
  );
});

test('a hook that the user moved and tuned keeps its tuning, and leaves its neighbour behind', () => {
  const old = { type: 'command', command: "node '/an old/council.js' hook run claude", timeout: 5 };
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [old, ...THEIRS.hooks] }] } });
  expect(JSON.parse(withHook(text, 'claude', COMMAND)).hooks.Stop).toEqual([
    { hooks: [{ ...old, command: COMMAND }, ...THEIRS.hooks] },
  ]);
  expect(JSON.parse(withoutHook(text, 'claude'))).toEqual({ hooks: { Stop: [THEIRS] } });
});

test.each(['', ' \r\n', '\uFEFF', '// nothing yet'])('a file that holds only %j takes the hook', (text) => {
  const { hooks } = parse(withHook(text, 'gemini', 'council hook run gemini').trim());
  expect(hooks.AfterAgent[0].hooks).toEqual([
    { type: 'command', command: 'council hook run gemini', timeout: 900_000 },
  ]);
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'line 3'],
  ['[]', 'no JSON object'],
  ['{"hooks": []}', '`hooks`'],
  ['{"hooks": {"Stop": {}}}', '`hooks.Stop`'],
])('%j is refused', (text, words) => {
  expect(() => withHook(text, 'codex', COMMAND)).toThrow(words);
});
