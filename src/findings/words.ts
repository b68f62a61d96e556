export type Vector = Map<string, number>;

// Grammar, and what reviewers say of any defect. With few findings, frequency alone cannot tell these from the rest.
const COMMON = new Set(
  `a an the and or but nor so if then than that this these those it its is are was were be been being has have had do does
  did doesn don isn not no of in on at to for from by with without into onto as via through when where which who while
  because since there here they their them we you any all each every also only still now just even more can could may might
  will would should must instead rather use used uses using make makes cause causes causing lead leads leading allow allows
  let lets get gets potential potentially possible possibly likely issue problem bug missing lack lacks check checks checked
  code line function method consider add added new never other such like out up`.split(/\s+/),
);

// Two reviewers often name one kind of defect with no word in common.
const KINDS = Object.entries({
  injection: /^(inject|sqli$|(un)?saniti[sz]|unescap|escaping|(un)?parameteri[sz]|interpolat|concatenat)/,
  null: /^(null|nil$|none$|undefined|npe$|dereferenc)/,
  race: /^(rac[ey]|concurren|simultaneous|(un)?synchroni[sz]|atomic|toctou)/,
  await: /^((un)?await|promise|async)/,
  leak: /^(leak|unclosed|unreleased)/,
  bounds: /^(bounds$|boundary|overrun|overflow)/,
  access: /^((un)?authori[sz]|permission|privilege)/,
  secret: /^(secret|credential|hardcod)/,
});
const ANY_KIND = new RegExp(KINDS.map(([, pattern]) => pattern.source).join('|'));

/** The telling words of a text: identifiers split, endings dropped, and pairs of characters for unspaced scripts. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4').toLowerCase();
  const words: string[] = [];
  for (const word of spaced.match(/[a-z\d\u00c0-\u0dff]+|[\u0e00-\u0eff\u3040-\ud7af]+/g) ?? []) {
    if (word >= '\u0e00') words.push(...Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2)));
    else if (word.length > 1 && !COMMON.has(word)) words.push(stem(word));
  }
  return words;
}

/** A vector of length one, from how often each word comes and how much it weighs. */
export function vectorOf(words: readonly string[], weigh: (word: string) => number = () => 1): Vector {
  const vector: Vector = new Map();
  for (const word of words) vector.set(word, (vector.get(word) ?? 0) + 1);
  let squares = 0;
  for (const [word, times] of vector) {
    const weight = (1 + Math.log(times)) * weigh(word);
    vector.set(word, weight);
    squares += weight * weight;
  }
  for (const [word, weight] of vector) vector.set(word, weight / Math.sqrt(squares));
  return vector;
}

export function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [word, weight] of a) sum += weight * (b.get(word) ?? 0);
  return sum;
}

/** Smoothed inverse document frequency: a word that many of the texts share says little. */
export function rarityAmong(texts: readonly (readonly string[])[]): (word: string) => number {
  const holders = new Map<string, number>();
  for (const words of texts) for (const word of new Set(words)) holders.set(word, (holders.get(word) ?? 0) + 1);
  return (word) => Math.log((1 + texts.length) / (1 + (holders.get(word) ?? 0))) + 1;
}

function stem(word: string): string {
  const kind = ANY_KIND.test(word) ? KINDS.find(([, pattern]) => pattern.test(word)) : undefined;
  return kind?.[0] ?? word.replace(/(?<=.{3})(?:ing|ed|es|(?<!s)s|e)$/, '');
}
