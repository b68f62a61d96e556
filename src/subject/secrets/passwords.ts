import { secretFileKind } from '../../common/secret-files.ts';
import { isSamplePath } from '../path-kinds.ts';
import { isPublicKey } from './public-keys.ts';
import { gradeByPlace } from './purpose.ts';
import { type SecretSighting, spanOfValue } from './sighting.ts';
import { isLiteral, isWords, looksGenerated, looksMadeUp, looksRandom } from './values.ts';

/** The end of a name that is given a credential. */
export const SECRET_NAME =
  /(?<name>pass(?:word|wd|phrase)|(?:(?<![a-z])|smtp|mail|db|sql|ftp|user|admin|store)pass|[_.]pw|pwd|secret(?:[_-]?key(?:_base)?)?|(?:(?:auth|access|api|bot|refresh)[_-]?)?token|(?:api|access|account|private|signing|encryption|master)[_-]?key|_key)/;
const OPERATOR = /(?:\\?["'])?\]?(?:: ?(?:str|string|&str))?(?<operator>[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40})/;
const VALUE = /(?:[bru]?\\?(?<quote>["'`]))?(?<value>[^\s"'`\\]{6,500})(?=\\?(?<close>["'`])?)/;
const ASSIGNMENT = new RegExp(SECRET_NAME.source + OPERATOR.source + VALUE.source, 'dgi');
const ADDRESS = /:\/\/[^\s:/@"'`]{0,100}:(?<value>[^\s/@"'`\\]{4,200})@(?<host>[\w.-]{1,200})/dg;

const SETTINGS_FILE = /\.(ya?ml|ini|cfg|conf|properties|env([.-][\w.-]+)?)$/i;
const SAMPLE_HOST = /^[^.]*$|^(127|0)\.|(^|\.)(example(\.\w+)?|localhost|local|test|invalid)$/i;
const EXPRESSION = /[()[\]{}<>,;]|^[a-z_$][\w$]*(\??\.[a-z_$][\w$]*)+!?$/i;
const NO_PASSWORD = /pass|^(required|optional|string|(en|dis)abled|undefined|postgres(ql)?|mariadb)$|^[A-Z_]+$/;

export function isPasswordName(name: string): boolean {
  return /pass|pw/i.test(name);
}

/** Literal values given to names such as `password` or `apiKey`. */
export function findAssigned(text: string, path: string): SecretSighting[] {
  const isSettings = SETTINGS_FILE.test(path) || secretFileKind(path) !== null;
  const isSample = isSamplePath(path);
  const sightings: SecretSighting[] = [];
  for (const match of text.matchAll(ASSIGNMENT)) {
    const { name = '', operator, quote, close, value = '' } = match.groups ?? {};
    const isVariable = name === name.toUpperCase() && (isSettings || operator === '=');
    // Without quotes a value is code, except in a settings file or in the shell's NAME=value.
    const isBare = isSettings || (isVariable && !/^[A-Z\d]+_\w+$/.test(value));
    if (!(quote ? quote === close : isBare && !EXPRESSION.test(value)) || !isLiteral(value)) continue;
    if (/[^!-~]|^[a-z_]*(key|token)$/i.test(value) || (/token|key/i.test(name) && value.length < 12)) continue;
    // Words are ordinary code, but not as the password in a constant or an environment variable.
    const isConstant = isVariable || (name === name.toUpperCase() && /^[a-z]+$/.test(value));
    if (isWords(value) && !(isConstant && isPasswordName(name) && !NO_PASSWORD.test(value))) continue;
    // A bare "token" or "key" is as often a cursor or an id.
    if (/^_key$/i.test(name) && !(name === '_KEY' && /\d/.test(value) && looksRandom(value))) continue;
    const span = spanOfValue(match);
    const isSure = !isSample && !/^(token|_key)$/i.test(name) && looksGenerated(value);
    const isPublic = /key|token/i.test(name) && isPublicKey(text, span, path);
    const kind = isPasswordName(name) ? 'password' : 'credential';
    sightings.push({
      kind,
      spans: [span],
      grade: isSure && !isPublic ? gradeByPlace(text, span.start, path) : 'doubtful',
    });
  }
  return sightings;
}

/** The password in `scheme://user:password@host`. */
export function findInAddresses(text: string, path: string): SecretSighting[] {
  return [...text.matchAll(ADDRESS)].flatMap((match): SecretSighting[] => {
    const { value = '', host = '' } = match.groups ?? {};
    const isLocal = SAMPLE_HOST.test(host);
    const isWord =
      /^[a-z_-]+$/i.test(value) && ((isLocal && !looksRandom(value)) || value.length < 10 || looksMadeUp(value));
    if (isWord || !isLiteral(value)) return [];
    const isSure = !isLocal && !isSamplePath(path) && (looksGenerated(value) || secretFileKind(path) !== null);
    return [
      {
        kind: 'password in an address',
        spans: [spanOfValue(match)],
        grade: isSure ? gradeByPlace(text, match.index, path) : 'doubtful',
      },
    ];
  });
}
