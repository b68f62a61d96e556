import { posix } from 'node:path';

const BLOCK =
  /^\.([cm]?[jt]sx?|c|h|cc|cpp|cxx|hh|hpp|mm?|go|rs|java|kts?|scala|groovy|swift|dart|cs|php|s?css|less|sol|proto)$/i;
const LINE: [extension: RegExp, mark: string][] = [
  [/^\.(py[ix]?|rb|sh|bash|zsh|pl|pm|r|jl|exs?|nim|ya?ml|toml|tf|cmake|mk|ps1)$/i, '#'],
  [/^\.(lua|sql|hs|elm)$/i, '--'],
  [/^\.zig$/i, '//'],
];

/** What to append to a file so that it holds `text` and behaves as before. Null where the syntax is unknown. */
export function asComment(path: string, text: string): string | null {
  const extension = posix.extname(path);
  // Tools obey some comments, such as `@jsx` and `sourceMappingURL`.
  const inert = text.replace(/@(?=jsx|ts-|flow|vitest-|jest-)|sourceMappingURL/g, '');
  // A block keeps the text's lines together, for a script that looks for several. Some languages nest them.
  if (BLOCK.test(extension)) return `\n/*\n${inert.replace(/\/(?=\*)|\*(?=\/)/g, '$& ')}\n*/\n`;
  const mark = LINE.find(([pattern]) => pattern.test(extension))?.[1];
  return mark ? `\n\n${inert.replace(/^/gm, `${mark} `)}\n` : null;
}
