// A variable, template, path, address, pattern, colour, version or ciphertext stands for something else.
const REFERENCE =
  /^([$%<{[(^~]|[@#*&!][\w./:-]+$|\d+(\.\d+){2}|\.{0,2}\/)|[$#]\{|\$\(|\{\{|\{\w*\}|%[s(]|:\/\/|\[MASKED|^ENC[[(]|^(arn|encrypted|vault):|^var\(/;
// A validation rule, selector or column type: `required|min:8`, `input[type=password]`, `varchar(255)`.
const RULE = /^[a-z_]{3,}(:[^|]*)?\|[a-z_]{3,}(?![A-Z\d])|^[A-Za-z_.-]+([:,=[(]([A-Za-z_.-]+|\d{1,3})[\])]?)+$/;
const MADE_UP = /pass(word|wd)|secret|test|fake|dummy|sample|mock|abcde|12345|^0x/i;

/** Whether a value only shows where a credential would go. */
export function isPlaceholder(value: string): boolean {
  return /x{6}|0{8}|\*{3}|\.{3}|example|placeholder|redacted|(change|replace)[-_]?(me|this|it)|your[-_]|[-_]here$/i.test(
    value,
  );
}

/** Whether a value is itself the data, and could be a credential. */
export function isLiteral(value: string): boolean {
  return !REFERENCE.test(value) && !RULE.test(value) && !isPlaceholder(value);
}

/** Words, such as a label, a header's name or a key into a table. */
export function isWords(value: string): boolean {
  const hasShape = /^[a-z_.:/?-]+!?$/i.test(value) || /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(value);
  return hasShape && !/^[a-z]{20,}$/.test(value) && !(/[a-z]/.test(value) && looksRandom(value));
}

export function looksMadeUp(value: string): boolean {
  return MADE_UP.test(value);
}

export function looksGenerated(value: string): boolean {
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value));
  return isMixed && looksRandom(value) && !looksMadeUp(value);
}

/** A name consists mostly of words, or of short parts between separators. */
export function looksRandom(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}/g)?.filter((word) => /[aeiou]/i.test(word)) ?? [];
  return /[^_.:-]{12}/.test(value) && words.join('').length < value.length * 0.6;
}

/** Whether a person typed a token: most of it counts up, repeats a character, or says that it is made up. */
export function looksTyped(token: string): boolean {
  const body = token.replace(/^(AKIA|ASIA|AIza|[a-z]+[_-])/, '').toLowerCase();
  const steps = Array.from(body, (_, at) => body.charCodeAt(at) - body.charCodeAt(at - 1));
  return steps.filter((step) => step === 0 || step === 1).length > body.length * 0.6 || /dummy|fake|test/.test(body);
}
