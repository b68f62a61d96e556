import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { CouncilError } from '../../../src/common/errors.ts';
import { layerSchema } from '../../../src/config/config-schema.ts';
import { parseSeatRef, parseSize } from '../../../src/config/values.ts';
import { parseYamlFile } from '../../../src/config/yaml/file.ts';
import { refusal } from '../support.ts';

const read = (text) => parseYamlFile('c.yaml', text, layerSchema);
const CLEAN = 'members: [gemini, codex]\ndone_when: [npm test]\ntimeout: 900\nquality_gate:\n  on_fail: warn\n';

test.each([
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['letter case', CLEAN.replace('gemini', 'Gemini').replace('warn', 'WARN')],
  ['names with commas', CLEAN.replace('[gemini, codex]', 'gemini, codex')],
  ['a lone value for a list', CLEAN.replace('[npm test]', 'npm test')],
  ['a number in quotes', CLEAN.replace('900', '"900"')],
  ['minutes', CLEAN.replace('900', '15m')],
  ['keys left empty', `${CLEAN}  min_score:\nexclude:\nseats:\nchairman:\n`],
])('a file with %s reads like a clean one', (_name, text) => {
  expect(read(text)).toEqual({
    members: [
      { seat: 'gemini', model: null },
      { seat: 'codex', model: null },
    ],
    done_when: ['npm test'],
    timeout: 900,
    quality_gate: { on_fail: 'warn' },
  });
});

test.each(['', '\uFEFF', '# nothing yet\n', '---\n'])('%j is an empty configuration', (text) => {
  expect(read(text)).toEqual({});
});

test("a seat's values are read as meant", () => {
  const text =
    'seats:\n  Mine: { type: Command, command: node a.mjs, env: A, use_api_key: no }\n  b: { command: [sleep, 1] }';
  expect(read(text).seats).toEqual({
    mine: { type: 'command', command: ['node', 'a.mjs'], env: ['A'], use_api_key: false },
    b: { command: ['sleep', '1'] },
  });
});

test.each([
  ['lang: de\nmemebrs: [a]', /c.yaml:2: unknown key "memebrs".\nDid you mean "members"/],
  ['quality_gate:\n  high_max: 1\n  minScore: 3', /:3: .*under quality_gate.\nDid you mean "min_score"/],
  ['min_score: 3', /:1: .*\nIt belongs under "quality_gate:"/],
  ['seats:\n  a:\n    comand: [x]', /:3: .*\nDid you mean "command"/],
  ['quality_gate:\n  on_fail: blok', /:2: quality_gate.on_fail cannot be "blok".\nDid you mean "block"/],
  ['quality_gate:\n  min_score: 170', /:2: .*\nUse at most 100/],
  ['timeout: soon', /:1: .*\nWrite a number.\nSeconds for a turn/],
  ['members:\n  - codex\n  - gemini codex', /:3: members\[1\].*\nWrite NAME or NAME:MODEL/],
  ['members: ["codex:--yolo"]', /Write NAME or NAME:MODEL/],
  ['exclude:\n  - *.snap', /:2: .*\nPut it in quotes: "\*.snap"/],
  ['lang: de\nlang: fr', /:2: "lang" is given twice/],
  ['quality_gate:\n\tmin_score: 3', /:2: .*\nIndent with spaces/],
  ['seats:\n  a: { command: "sh -c \'x\'" }', /:2: .*\nWrite it as a list/],
  ['seats:\n  a: { base_url: localhost:11434 }', /:2: .*\n.*starts with http/],
  ['```yaml\nlang: de\n```', /Markdown code fence/],
  ['lang:\u00a0de\ntimeout: 5', /no-break spaces/],
  ['format: 2', /needs a newer council/],
  ['- a\n- b', /:1: the file cannot be/],
  ['seats: &a { b: *a }', /aliases expand without bound/],
  ['l\0a\0n\0g\0', /not UTF-8/],
])('%j is refused with its line and a fix', async (text, expected) => {
  expect(await refusal(() => read(text))).toMatch(expected);
});

test.each(['api_key_env: KEY', 'headers_env: { authorization: Bearer KEY }', 'headers_env: { api-key: KEY }'])(
  'a key pasted into "%s" is not printed',
  async (entry) => {
    const said = await refusal(() => read(`seats:\n  a: { ${entry.replace('KEY', 'sk-made-up-0123456789')} }`));
    expect(said).toContain("variable's name");
    expect(said).not.toContain('0123456789');
  },
);

test('an alias bomb and a huge file are refused', async () => {
  const levels = Array.from({ length: 10 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(',')}]`);
  expect(await refusal(() => read(['a0: &a0 [x]', ...levels].join('\n')))).toContain('aliases');
  expect(await refusal(() => read('#'.repeat(2 ** 20 + 1)))).toContain('over 1 MB');
});

test('any content is either read or explained', () => {
  const key = fc.constantFrom(...Object.keys(layerSchema.shape), '__proto__', 'constructor');
  const content = fc.dictionary(key, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }).map((value) => stringify(value));
  fc.assert(
    fc.property(fc.oneof(content, fc.string()), (text) => {
      try {
        return typeof read(text) === 'object';
      } catch (error) {
        return error instanceof CouncilError && error.message.startsWith('c.yaml');
      }
    }),
  );
});

test('seats and sizes', async () => {
  expect(parseSeatRef(' Ollama:Qwen3:8b')).toEqual({ seat: 'ollama', model: 'Qwen3:8b' });
  expect(['500', '300kb', '1.5 MB', '2M'].map(parseSize)).toEqual([500, 307_200, 1_572_864, 2_097_152]);
  for (const text of ['', '0', '-1', '5 parsecs']) expect(await refusal(() => parseSize(text))).toContain('not a size');
});

test('a key that could pass for the name of a variable is refused, and not repeated', async () => {
  const said = await refusal(() => read(`seats:\n  a: { api_key_env: gsk_${'madeUp42'.repeat(6)} }`));
  expect(said).toContain('not its value');
  expect(said).not.toContain('madeUp42');
});
