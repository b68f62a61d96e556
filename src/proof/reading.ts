import { stripVTControlCharacters } from 'node:util';
import { isMapping, parseJson } from '../common/json.ts';
import { plain } from '../common/text.ts';
import type { ScriptRun } from '../findings/proof.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import type { Ending } from './sandbox/run.ts';

/** One run of a script, as council understands it. */
export interface ScriptReading {
  run: ScriptRun;
  /** `expected` whole and unmasked, for comparing only. */
  expected: string | null;
  /** Why it is broken, as what follows "it". */
  fault: string | null;
}

interface Values {
  expected: string;
  actual: string;
}

const SHOWN_OUTPUT = 3000;
const SHOWN_VALUE = 1000;
// Far more is masked than shown, so that the cut cannot part a secret from what gives it away.
const MASKED_LENGTH = 64_000;
const FORM = 'PROOF {"expected":…,"actual":…}';
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|-?(?:Infinity|NaN|\d[\d.eE+-]*)/g;

const HINTS: [sign: RegExp, hint: string][] = [
  [/listen EPERM|AF_UNIX/, 'Unix sockets are closed: use 127.0.0.1, and `node --import tsx` in place of `tsx`'],
  [/EAI_AGAIN|ENETUNREACH|Could not resolve host|failure in name resolution/, 'There is no network'],
  [/No space left on device|ENOSPC|File size limit/i, 'It wrote more than a run may'],
  [/Read-only file system|EROFS/i, 'It can write only in its tree, HOME and TMPDIR'],
];

export async function readRun({ output, code, limit }: Ending): Promise<ScriptReading> {
  const found = limit ?? findValues(output, code);
  const shown = await showOutput(output);
  if (typeof found === 'string') {
    const hint = HINTS.find(([sign]) => sign.test(shown))?.[1];
    const run: ScriptRun = { result: 'broken', expected: null, actual: null, output: shown };
    return { run, expected: null, fault: hint ? `${found}. ${hint}` : found };
  }
  const result = found.expected === found.actual ? 'right' : 'wrong';
  const [expected, actual] = [await showValue(found.expected), await showValue(found.actual)];
  return { run: { result, expected, actual, output: shown }, expected: found.expected, fault: null };
}

/** The values of the one PROOF line, or what is wrong with it. */
function findValues(output: string, code: number | null): Values | string {
  // Test runners put a dot or a file's name before what a test prints.
  const lines = output.split('\n').flatMap((line) => /\bPROOF (\{.*)/s.exec(stripVTControlCharacters(line))?.[1] ?? []);
  const [values, ...more] = lines.flatMap((line) => parseValues(line) ?? []);
  const exit = code === null ? 'was ended by a signal' : `exited with code ${code}`;
  if (more.length > 0) return `printed ${more.length + 1} PROOF lines, and must print exactly one`;
  if (!values && lines.length > 0) return `${exit}, and its PROOF line is not one line of JSON in the form ${FORM}`;
  if (!values) return `${exit} and printed no PROOF line`;
  const agree = values.expected === values.actual;
  if (code !== null && agree === (code === 0)) return values;
  return `${exit}, though \`expected\` and \`actual\` ${agree ? 'agree' : 'differ'}. It must exit 0 exactly when they agree`;
}

function parseValues(line: string): Values | null {
  // A double would round a long integer, and Python prints NaN bare.
  const exact = line.replace(JSON_TOKEN, (token) => (/^-?(\d{16,}|Infinity|NaN)$/.test(token) ? `"${token}"` : token));
  const parsed = parseJson(exact);
  if (!isMapping(parsed) || !('expected' in parsed)) return null;
  // JavaScript leaves out an `actual` that is undefined, which is often the very defect.
  if (!('actual' in parsed) && Object.keys(parsed).length > 1) return null;
  try {
    return { expected: canonical(parsed.expected), actual: canonical(parsed.actual ?? null) };
  } catch {
    // Nested too deeply.
    return null;
  }
}

/** JSON text that is equal for equal values. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) =>
    isMapping(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** It stays JSON, and a character that a terminal would act on stays visible as its escape. */
async function showValue(json: string): Promise<string> {
  const masked = (await maskSecrets(json.slice(0, MASKED_LENGTH))).replace(/[^ -~]/g, (character) =>
    plain(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const isWhole = json.length <= MASKED_LENGTH && masked.length <= SHOWN_VALUE;
  return isWhole ? masked : JSON.stringify(`${masked.slice(0, SHOWN_VALUE)}…`);
}

async function showOutput(output: string): Promise<string> {
  // Masked on both sides of the clean-up: colour codes can split a value, and a value can hold a tab.
  const masked = (await maskSecrets(plain(await maskSecrets(output.slice(-MASKED_LENGTH))))).trim();
  // A compiler's first error says most, and a test runner's last lines do.
  const [start, end] = [masked.slice(0, SHOWN_OUTPUT / 3), masked.slice((-2 * SHOWN_OUTPUT) / 3)];
  if (output.length > MASKED_LENGTH) return `[earlier output left out]\n${end}`;
  return masked.length > SHOWN_OUTPUT ? `${start}\n[output left out]\n${end}` : masked;
}
