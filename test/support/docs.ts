import { readFileSync } from 'node:fs';

/** The first fenced block of that language on a docs page. */
export function docsBlock(page, language) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  return new RegExp(`\`\`\`${language}\\n([^]*?)\\n\`\`\``).exec(text)[1];
}

/** The arguments of a page's first example, a single command without quotes. */
export function docsExample(page) {
  return docsBlock(page, 'sh').split(' ').slice(1);
}
