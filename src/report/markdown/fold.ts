import { disarm } from '../inert.ts';

/** Blocks under a title that opens them. The title is HTML, so it holds council's own words only. */
export interface Fold {
  title: string;
  blocks: string[];
}

const CUT = 'The rest is too long to show here. `--output FILE.md` writes the whole report.';

/** The blocks, the folds and the end. Within a limit in bytes a part ends early, between two blocks, and says so. */
export function layOut(open: string[], folds: Fold[], end: string, limit: number): string {
  const filled = folds.filter(({ blocks }) => blocks.some(Boolean));
  const wrap = (title: string, body: string): string => `<details><summary>${title}</summary>\n\n${body}</details>\n`;
  const frame = [`${CUT}\n\n\n${end}\n`, ...filled.map(({ title }) => wrap(title, `${CUT}\n\n`))].join('');
  let room = limit - Buffer.byteLength(frame);
  const fit = (blocks: string[]): string => {
    let text = '';
    for (const block of blocks.filter(Boolean).map((one) => `${disarm(one)}\n\n`)) {
      if (Buffer.byteLength(block) > room) return `${text}${CUT}\n\n`;
      room -= Buffer.byteLength(block);
      text += block;
    }
    return text;
  };
  const top = fit(open);
  // The shortest take their room first, so that a long one costs no other its place.
  const size = ({ blocks }: Fold): number => blocks.join('').length;
  const bodies = new Map(filled.toSorted((a, b) => size(a) - size(b)).map((fold) => [fold, fit(fold.blocks)]));
  return `${top}${filled.map((fold) => wrap(fold.title, bodies.get(fold) ?? '')).join('')}\n${end}\n`;
}
