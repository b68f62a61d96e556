import { posix } from 'node:path';
import { readMarkdown } from '../../common/markdown.ts';

export interface Import {
  /** From the top of the project, unless it leads out of it. */
  path: string;
  /** False for what may as well be a person, a package or a decorator, whose absence is no news. */
  isSurelyFile: boolean;
}

const CODE_SPAN = /`+[^`]*`+/g;
const MENTION = /(?<=^|[\s(*_])@((?:\\ |[^\s#])+)/g;

/** The files that house rules in `folder` bring in with `@path`, as Claude and Gemini read it: not in code or comments. */
export function findImports(text: string, folder: string): Import[] {
  if (!text.includes('@')) return [];
  return readMarkdown(text)
    .filter(({ kind }) => !['fence', 'code', 'comment'].includes(kind))
    .flatMap(({ raw }) => [...raw.replace(CODE_SPAN, ' ').matchAll(MENTION)])
    .map(([, written = '']) => written.replaceAll('\\ ', ' ').replace(/[.,;:!?)*_'"]{1,8}$/, ''))
    .filter(Boolean)
    .map((name) => ({
      path: /^(~?\/|[a-z]:)/i.test(name) ? name : posix.join(folder, name),
      isSurelyFile: /^(\.{1,2}|~)?\/|\.(mdx?|mdc|txt|rst)$/i.test(name),
    }));
}
