import { readFileSync } from 'node:fs';

export function docsPage(page) {
  return readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
}

/** The first fenced block of that language on a docs page. */
export function docsBlock(page, language) {
  return new RegExp(`\`\`\`${language}\\n([^]*?)\\n\`\`\``).exec(docsPage(page))[1];
}

/** The arguments of a page's first example, a single command without quotes. */
export function docsExample(page) {
  return docsBlock(page, 'sh').split(' ').slice(1);
}
