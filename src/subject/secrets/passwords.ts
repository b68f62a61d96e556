import { isPlaceholder, type Sighting, spanOfValue } from './sighting.ts';

const NAME =
  /(?<name>pass(?:word|wd|phrase)|[_.]pass|pwd|secret(?:[_-]?key(?:_base)?)?|(?:(?:auth|access|api|bot|refresh)[_-]?)?token|(?:api|access|account|private|signing|encryption|master)[_-]?key|_key)/;
const OPERATOR = /(?:\\?["'])?\]?(?:: ?(?:str|string|&str))?(?<operator>[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40})/;
const VALUE = /(?:[bru]?\\?(?<quote>["'`]))?(?<value>[^\s"'`\\]{6,500})(?=\\?(?<close>["'`])?)/;
const ASSIGNMENT = new RegExp(NAME.source + OPERATOR.source + VALUE.source, 'dgi');
const ADDRESS = /:\/\/[^\s:/@"'`]{0,100}:(?<value>[^\s/@"'`\\]{4,200})@(?<host>[\w.-]{1,200})/dg;

const SETTINGS_FILE = /\.(ya?ml|ini|cfg|conf|properties|npmrc|env([.-][\w.-]+)?)$|(^|\/)credentials$/i;
const SAMPLE_FILE =
  /(^|[/._-])(tests?|specs?|fixtures?|testdata|mocks?|examples?|samples?|docs?|demo)([/._-]|$)|\.(mdx?|rst)$/i;
const SAMPLE_HOST = /^[^.]*$|^(127|0)\.|(^|\.)(example(\.\w+)?|localhost|local|test|invalid)$/i;
// A variable, template, path, address, pattern, colour or version stands for something else.
const REFERENCE =
  /^([$%<{[(^~]|[@#*&!][\w./:-]+$|\d+(\.\d+){2}|\.{0,2}\/)|[$#]\{|\$\(|\{\{|\{\w*\}|%[s(]|:\/\/|\[MASKED|^ENC[[(]|^arn:|^var\(/;
const EXPRESSION = /[()[\]{}<>,;]|^[a-z_$][\w$]*(\??\.[a-z_$][\w$]*)+!?$/i;
const NOT_SECRET = /pass(word|wd)|secret|test|fake|dummy|sample|mock|abcde|12345|^(0x|pk[_.]|phc_|pub)/i;

/** Literal values given to names such as `password` or `apiKey`. */
export function findAssigned(text: string, path: string): Sighting[] {
  const isSettings = SETTINGS_FILE.test(path);
  const isSample = SAMPLE_FILE.test(path);
  const sightings: Sighting[] = [];
  for (const match of text.matchAll(ASSIGNMENT)) {
    const { name = '', operator, quote, close, value = '' } = match.groups ?? {};
    // Without quotes a value is code, except in a settings file or in the shell's NAME=value.
    const isBare = isSettings || (operator === '=' && name === name.toUpperCase() && !/^[A-Z\d]+_\w+$/.test(value));
    const isLiteral = quote ? quote === close : isBare && !EXPRESSION.test(value);
    if (!isLiteral || !couldBeSecret(value) || (/token|key/i.test(name) && value.length < 12)) continue;
    // A bare "token" or "key" is as often a cursor or an id.
    if (/^_key$/i.test(name) && !(name === '_KEY' && /\d/.test(value) && looksRandom(value))) continue;
    const sure = !isSample && !/^(token|_key)$/i.test(name) && looksGenerated(value);
    sightings.push({ kind: /pass|pwd/i.test(name) ? 'password' : 'credential', spans: [spanOfValue(match)], sure });
  }
  return sightings;
}

/** The password in `scheme://user:password@host`. */
export function findInAddresses(text: string, path: string): Sighting[] {
  return [...text.matchAll(ADDRESS)].flatMap((match): Sighting[] => {
    const { value = '', host = '' } = match.groups ?? {};
    const isLocal = SAMPLE_HOST.test(host);
    const isWord = /^[a-z_-]+$/i.test(value) && (isLocal || value.length < 10 || NOT_SECRET.test(value));
    if (isWord || REFERENCE.test(value) || isPlaceholder(value)) return [];
    const sure = !isLocal && !SAMPLE_FILE.test(path) && looksGenerated(value);
    return [{ kind: 'password in an address', spans: [spanOfValue(match)], sure }];
  });
}

/** Words, such as a label, a header's name or a key into a table, are ordinary code. */
function couldBeSecret(value: string): boolean {
  if (REFERENCE.test(value) || isPlaceholder(value) || /[^!-~]/.test(value)) return false;
  if (/^[a-z_]*(key|token)$/i.test(value)) return false;
  const isWords = /^[a-z_.:/?-]+!?$/i.test(value) || /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(value);
  return !isWords || /^[a-z]{20,}$/.test(value) || (/[a-z]/.test(value) && looksRandom(value));
}

function looksGenerated(value: string): boolean {
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value));
  return isMixed && looksRandom(value) && !NOT_SECRET.test(value);
}

/** A name consists mostly of words, or of short parts between separators. */
function looksRandom(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}/g)?.filter((word) => /[aeiou]/i.test(word)) ?? [];
  return /[^_.:-]{12}/.test(value) && words.join('').length < value.length * 0.6;
}
