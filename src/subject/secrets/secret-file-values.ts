import { type SecretFileKind, secretFileKind } from '../../common/secret-files.ts';
import { isProductionPath } from '../path-kinds.ts';
import { isPasswordName, SECRET_NAME } from './passwords.ts';
import { isPublicKey } from './public-keys.ts';
import { gradeByPlace } from './purpose.ts';
import { listSettings, listShellValues, type SettingValue } from './settings.ts';
import type { SecretGrade, SecretSighting, TextRange } from './sighting.ts';
import { isLiteral, isWords, looksGenerated, looksRandom } from './values.ts';

const NAME_END = new RegExp(`(?:${SECRET_NAME.source}|_auth)\\d*$`, 'i');
const NO_VALUE = /^([^\p{L}\p{N}]{0,3}|true|false|yes|no|on|off|null|none|nil|\d{1,2}|\$[A-Z_]+),?$/u;
// A variable or a template's expression, unless it carries a default or starts with a literal.
const EXPRESSION = /\$\{\w+\}|\$?\{\{(?!-?\s*["'`])(?:(?!default\s*\(?["'`\d])[^{}]){1,300}\}\}|<%[^%|]{1,300}%>/g;
const SHELL_EXPRESSION = /\$\{\w+(?::?[-=]|\})|\$[A-Z_][A-Z\d_]*\b|\$\([^()]{1,300}\)|`[^`]{1,300}`/g;
const SHELL_PATH = /^[:.~]*(\/[a-z_.-]+)+[/:]*$/;
const STOCK_PASSWORD = /^(pass(word)?|secret|root|admin|test|dev|postgres|mysql|guest|todo)?[\d!]*$/i;

/** Every literal value of a file with a secret's name, so that only its names and its code are left to see. */
export function findFileValues(text: string, path: string): SecretSighting[] {
  const kind = secretFileKind(path);
  if (kind === null) return [];
  return (kind === 'script' ? listShellValues(text) : listSettings(text)).flatMap((setting): SecretSighting[] => {
    const spans = literalsIn(text, setting, kind);
    if (spans.length === 0) return [];
    const grade = gradeOf(text, setting, path);
    return [{ kind: isPasswordName(setting.name) ? 'password' : 'credential', spans, grade }];
  });
}

/** The stretches of a value around its expressions. */
function literalsIn(text: string, { start, end }: TextRange, kind: SecretFileKind): TextRange[] {
  const value = text.slice(start, end);
  // The shell expands nothing between single quotes.
  const isShell = kind === 'script' && text[start - 1] !== "'";
  const expressions = [...value.matchAll(isShell ? SHELL_EXPRESSION : EXPRESSION)];
  const starts = [start, ...expressions.map((match) => start + match.index + match[0].length)];
  return starts
    .map((from, at) => ({ start: from, end: start + (expressions[at]?.index ?? value.length) }))
    .filter((span) => {
      const piece = text.slice(span.start, span.end).trim();
      return !NO_VALUE.test(piece) && !(isShell && SHELL_PATH.test(piece));
    });
}

/** The file's name already says that it holds credentials, so a password need not look generated. */
function gradeOf(text: string, setting: SettingValue, path: string): SecretGrade {
  const value = text.slice(setting.start, setting.end).replace(/\s#.*/, '').trim();
  const name = NAME_END.exec(setting.name)?.[0];
  // Only a whole value is a variable: a generated password may well start with a sign.
  const isOwn = isLiteral(value.replace(/^[@#*&!%^~](?=.*\d)/, ''));
  if (name === undefined || !isOwn || STOCK_PASSWORD.test(value))
    return isOwn && looksGenerated(value) ? 'doubtful' : 'setting';
  const isChosen = !isWords(value) && !/\s/.test(value);
  const isCredential = isPasswordName(name)
    ? value.length >= 6 && (isChosen || isProductionPath(path))
    : isChosen && (looksRandom(value) || (/secret$/i.test(name) && isProductionPath(path)));
  if (!isCredential) return 'setting';
  // Any other `_KEY` is as often an id, or a key for browsers.
  const isVague = /^_key/i.test(name) && !/^APP_KEY$|ROLE_KEY$/.test(setting.name);
  if (isVague || (/key|token/i.test(name) && isPublicKey(text, setting, path))) return 'doubtful';
  return gradeByPlace(text, setting.start, path);
}
