// What the readers of a request share. In a pattern a space stands for any white space.

export const REVIEW_VERB =
  '(?:(?:re-?)?(?:review|check)|audit|inspect|examine|assess|critique|verify|look (?:at|over|into|through)|go (?:over|through))';
/** For a character class. Unicode's own classes take far longer to compile, and every request pays for that. */
export const LETTER = '\\w\\u00c0-\\u1fff\\u3040-\\ud7af';
export const THE = '(?:(?:all (?:of )?)?(?:the|my|our|this|these) )?';
/** After a word that may as well begin another thought, as in "HEAD requests" or "just test this". */
export const END =
  '(?=\\s*(?:$|[\\n)]|[,.;:!?]+(?:\\s|$))| (?:for|and|but|except|excluding|only|just|in|under|with|again|please)\\b)';

/** Where words stand in a request. */
export interface TextRange {
  start: number;
  end: number;
}

export function pattern(source: string, flags = ''): RegExp {
  return new RegExp(source.replaceAll(' ', '\\s+'), `iu${flags}`);
}

/** The sentence that `before` ends in, as far as it has come. */
export function sentenceOf(before: string): string {
  return before.split(/[.!?;]\s|\n/).at(-1) ?? '';
}

const COURTESY = pattern(`\\b(?:please|kindly|now|then|ok|so|(?:can|could|would) you)\\b|[^${LETTER}]|_`, 'g');
const NEGATION = pattern("(?:\\bnot|n['’]t|\\bnever|\\bno need to) (?:\\w+ )?$");

/** Whether nothing has been said yet. */
export function isOpening(before: string): boolean {
  return before.replace(COURTESY, '') === '';
}

/** Whether `before` ends in `lead`, with no "do not" ahead of that. */
export function endsIn(before: string, lead: RegExp): boolean {
  const match = lead.exec(before);
  return match !== null && !NEGATION.test(before.slice(0, match.index));
}
