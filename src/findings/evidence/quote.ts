/** One way to read a quote: squashed pieces of code that must stand in this order. */
export interface Reading {
  parts: string[];
  /** Nothing was left out, so the quote may not begin or end inside a word. */
  whole: boolean;
}

const FENCE = /^`{3,9}[\w+#-]*\r?\n|^`{1,9}|`{1,9}$/g;
const HUNK_HEADER = /^@@ .*$/gm;
// A numbered gutter (`12+ `, `12: `, `12 | -`, `+12 `), then a diff's own marker.
const GUTTERS = [/^[ \t]*(?:[+-]?\d+(?:[ \t]+\d+(?=[ \t]*[|│]))?(?:[ \t]*[:|│→])?[ \t]?[+-]?|[+-])/gm, /^[ \t]*[+-]/gm];
const ELISION =
  /^[ \t]*(?:\/\/|#|--|\/\*|<!--)[ \t]*(?:\.{3}|…).*$|\/\*\s*(?:\.{3}|…)\s*\*\/|(?:\/\/|#) ?(?:\.{3}|…)$|\[(?:\.{3}|…)\]|\.{3,}|[…⋮]/m;
const FILLER =
  /\b(?:if|else|elif|then|fi|do|done|end|esac|for|while|try|catch|except|finally|return|break|continue|pass|const|let|var|def|func|function|async|await|import|export|default|public|private|static)\b/g;

/** The text without what models change as they copy: whitespace, and the style of quotation marks and dashes. */
export function squash(text: string): string {
  return straighten(text).replace(/\s+/g, '');
}

export function straighten(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text
    .normalize('NFC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2015]/g, '-');
}

/** Whether the text is too common to identify code: punctuation, bare keywords or a few characters. */
export function isSlight(text: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(text.replace(FILLER, ''))) return true;
  const squashed = squash(text);
  // In bytes, because two Chinese characters say as much as an English word.
  return Buffer.byteLength(squashed) < (/^\w+$/.test(squashed) ? 5 : 4);
}

/** The readings of a quote, the most literal first, since `...` and a leading `-` are often real code. */
export function* readQuote(quote: string): Generator<Reading> {
  const unfenced = quote.trim().startsWith('`') ? quote.trim().replace(FENCE, '') : quote;
  const bare = unfenced.replaceAll('\r', '').replace(HUNK_HEADER, '…');
  const stripped = GUTTERS.map((gutter) => bare.replace(gutter, ''));
  // A line number must not lend weight to a brace.
  if (/^\s*\d+[+-]?\s/.test(bare) && stripped.some(isSlight)) return;
  const texts = [...new Set([quote, bare, ...stripped])];
  for (const text of texts) if (!isSlight(text)) yield { parts: [squash(text)], whole: true };
  for (const text of texts) if (ELISION.test(text)) yield* inParts(text.split(ELISION));
  // Models also stitch lines together with no mark between them.
  for (const text of texts) {
    const lines = text.split(ELISION).flatMap((part) => part.split('\n'));
    if (lines.filter((line) => line.trim()).length > 1) yield* inParts(lines);
  }
}

/** Whether the quote's gutter says that it is a removed line. */
export function isMarkedRemoved(quote: string): boolean {
  return /^[ \t]*\d*[ \t]?-/m.test(quote) && !/^[ \t]*\d*[ \t]?\+/m.test(quote);
}

function inParts(pieces: string[]): Reading[] {
  const parts = pieces.filter((piece) => !isSlight(piece)).map(squash);
  return parts.length > 0 ? [{ parts, whole: false }] : [];
}
