const TAGS = 'think thinking thought thoughts reasoning reflection analysis scratchpad draft seed:think'.split(' ');

/** The marks between which models think aloud, in lower case: each opening one with the one that ends it. */
export const REASONING_MARKS: ReadonlyMap<string, string> = new Map([
  ...TAGS.map((tag) => [`<${tag}>`, `</${tag}>`] as const),
  ['[think]', '[/think]'],
  ['◁think▷', '◁/think▷'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|start_thinking|>', '<|end_thinking|>'],
  ['<|channel|>analysis', '<|channel|>final'],
  ['<|channel>thought', '<channel|>'],
]);

/** A pattern for any of these marks. One in quotation marks or backticks is only spoken of. */
export function patternOf(marks: Iterable<string>): string {
  return `(?<![\`"'])(?:${[...marks].map((mark) => mark.replace(/[|[\].]/g, '\\$&')).join('|')})`;
}

// `ollama run` ends its thoughts with the last one, and opens them with a word that any program may print.
export const ANY_MARK = patternOf([...[...REASONING_MARKS].flat(), '...done thinking.']);

const REASONING_WORD = /think|thought|reason|draft|scratch|monolog/i;
const TAG_OR_FENCE = /(?<![`"'])<(?<slash>\/?)(?<tag>[\w:-]{1,40})[^<>\n]{0,80}>|^```(?<language>\w*)/gm;

/** A tag or a code fence that is none of the known marks, but whose name says that it holds reasoning. */
export type Aside = 'tag' | 'fence' | null;

/** The aside that is open after a stretch of prose. */
export function asideAfter(prose: string, open: Aside): Aside {
  let aside = open;
  for (const { groups: { slash, tag, language } = {} } of prose.matchAll(TAG_OR_FENCE)) {
    if (REASONING_WORD.test(tag ?? '')) aside = slash ? null : 'tag';
    else if (REASONING_WORD.test(language ?? '')) aside ??= 'fence';
    else if (language === '' && aside === 'fence') aside = null;
  }
  return aside;
}
