// Small changes to Ink's dependencies as they are bundled. None changes a result, and the room is several times quicker for them.

// In a line of Latin text, punctuation, arrows and box drawing, each character is a grapheme by itself.
const LATIN = String.raw`/^[\u001b -\u02ff\u2010-\u2027\u2030-\u205e\u2190-\u27bf]*$/`;
const byCharacter = (text) => `${text}.split('').map((segment, index) => ({ segment, index }))`;

const SPEEDUPS = [
  {
    // Fetching its own inlined WebAssembly loads Node's whole HTTP client before the first frame.
    file: /yoga-wasm-base64-esm\.js$/,
    find: 'var loadYoga =',
    put: 'const fetch = undefined; var loadYoga =',
  },
  {
    // This one pattern takes longer to compile than React does to load, and most screens hold no emoji.
    file: /string-width[/\\]index\.js$/,
    find: String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`,
    put: String.raw`let rgiEmoji;
      const rgiEmojiRegex = { test: (text) => /\p{Emoji}/u.test(text) && /[^ -~]/.test(text) && (rgiEmoji ??= new RegExp('^\\p{RGI_Emoji}$', 'v')).test(text) };`,
  },
  {
    file: /ansi-tokenize[/\\]build[/\\]tokenize\.js$/,
    find: 'segmenter.segment(str)',
    put: `(${LATIN}.test(str) ? ${byCharacter('str')} : segmenter.segment(str))`,
  },
  {
    // A segmenter also takes longer to make than a short report does to print.
    file: /(string-width|wrap-ansi)[/\\]index\.js$/,
    find: 'const segmenter = new Intl.Segmenter();',
    put: `let realSegmenter;
      const segmenter = { segment: (text) => ${LATIN}.test(text) ? ${byCharacter('text')} : (realSegmenter ??= new Intl.Segmenter()).segment(text) };`,
  },
  {
    // Characters of one style can share its list, which nothing changes, and then compare at once.
    file: /ansi-tokenize[/\\]build[/\\]styledChars\.js$/,
    find: /\.\.\.token,\s+styles: \[\.\.\.codes\],/,
    put: 'type: token.type, value: token.value, fullWidth: token.fullWidth, styles: codes,',
  },
];

/** A bundler plugin. It fails the build when an upgrade has changed the code that a speed-up replaces. */
export const speedups = {
  name: 'speedups',
  transform: {
    filter: { id: SPEEDUPS.map(({ file }) => file) },
    handler: (code, path) =>
      SPEEDUPS.filter(({ file }) => file.test(path)).reduce((source, { find, put }) => {
        const changed = source.replace(find, () => put);
        if (changed === source)
          throw new Error(`${path} has changed: update or drop its entry in scripts/speedups.mjs.`);
        return changed;
      }, code),
  },
};
