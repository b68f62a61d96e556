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

/** Every command in a page's `sh` and `console` blocks, with the lines that it is shown to print. */
export function docsCommands(page) {
  return [...docsPage(page).matchAll(/```(sh|console)\n([^]*?)\n```/g)].flatMap(([, language, block]) =>
    block
      .split(language === 'sh' ? '\n' : /^\$ /m)
      .filter(Boolean)
      .map((part) => part.trimEnd().split('\n'))
      .map(([line, ...shown]) => ({
        language,
        line: line.replace(/ +#.*/, ''),
        shown: shown.filter((one) => one !== '…'),
      })),
  );
}
