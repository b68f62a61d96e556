import { spanOfValue, type TextRange } from './sighting.ts';

/** A value in a file of settings, without its quotes. `name` is empty for text that follows no name. */
export interface SettingValue extends TextRange {
  name: string;
}

interface SettingLine {
  name: string;
  indent: number;
  /** Where the value starts. */
  column: number;
  isCode: boolean;
}

/** A value that goes on: until its quote closes, or else while the lines are indented further. */
interface OpenValue extends Pick<SettingLine, 'indent' | 'isCode'> {
  quote: string | undefined;
}

const ENTRY =
  /^\s*(?:[#;]+\s*)?(?:[-{]\s*)?(?:export\s+|set\s+)?["']?(?<name>[\w.@-]{1,80}|(?:\/\/[\w./:-]+|@[\w-]+):\w+)(?:["']?\s*=|["']\s*:|\s*:(?=\s|$))\s*/;
const STRUCTURE = /^([\s\p{P}|>]*|\s*\[\[?[\w. -]+\]\]?|[<>]{7} .*|={7})$/u;
// These keys of a manifest or a pipeline say what it is or does.
const CODE_ENTRY =
  /^\s*(- )?((apiVersion|kind|type|name|namespace|image|uses|runs-on|if|when): +\S|(run|(before_|after_)?script|shell|commands?):(\s|$))/;
const SHELL_WORD = /(?:"(?:\\.|\$\([^()\n]*\)|\$(?!\()|[^"\\$\n])*"|'[^'\n]*'|\$\([^()\n]*\)|\\.|[^\s;&|"'])+/;
// Only an assignment that starts its line goes on over others, so that a stray quote hides no code.
const LONG_SHELL_WORD = /(?<=^[ \t]*(?:export )?\w+=)(?:"[^"\n]*\n[^"]*"|'[^'\n]*\n[^']*')(?=\s|$)/;
const SHELL_ASSIGNMENT = new RegExp(
  `(?<![\\w$-])(?<name>[A-Za-z_]\\w*):?=(?<value>${SHELL_WORD.source}|${LONG_SHELL_WORD.source}|["'].*)`,
  'dgm',
);

/** The values of a file of settings. Text that cannot be read as a name or a command counts as a value, comments too. */
export function listSettings(text: string): SettingValue[] {
  const values: SettingValue[] = [];
  let start = 0;
  let open: OpenValue | null = null;
  for (const line of text.split('\n')) {
    if (open && endsBlock(line, open)) open = null;
    const entry: SettingLine | null = open ? null : readEntry(line);
    if (entry) {
      const rest = line.slice(entry.column);
      open = blockAfter(entry, rest);
      if (!entry.isCode) values.push(unquoted(entry.name, rest, start + entry.column));
    } else {
      if (!open?.isCode && !STRUCTURE.test(line)) values.push(unquoted('', line, start));
      if (open?.quote && line.includes(open.quote)) open = null;
    }
    start += line.length + 1;
  }
  return values;
}

/** The values that a shell script gives to variables, one for each line that they span. The rest is code. */
export function listShellValues(text: string): SettingValue[] {
  return [...text.matchAll(SHELL_ASSIGNMENT)].flatMap((match) => {
    const { name = '', value = '' } = match.groups ?? {};
    const { start } = spanOfValue(match);
    return Array.from(value.matchAll(/[^\n]+/g), (line) => unquoted(name, line[0], start + line.index));
  });
}

function readEntry(line: string): SettingLine | null {
  const match = ENTRY.exec(line);
  // The padding of a row of base64 is no assignment.
  if (!match || /^\s*(?=\w*[a-z])\w+=+\W*$/.test(line)) return null;
  const name = match.groups?.name ?? '';
  return { name, indent: line.indexOf(name), column: match[0].length, isCode: CODE_ENTRY.test(line) };
}

function blockAfter({ indent, isCode }: SettingLine, rest: string): OpenValue | null {
  const quote = /^("""|'''|["'`])(?!.*\1)/.exec(rest)?.[1];
  return quote || /^[|>][+-]?\s*$/.test(rest) || (isCode && rest === '') ? { quote, indent, isCode } : null;
}

// A quote may never close, as in a hunk's heading, which git cuts short.
function endsBlock(line: string, { quote, indent }: OpenValue): boolean {
  return quote ? /^(export )?[A-Z\d]+_\w+=[^=]/.test(line) : /\S/.test(line.slice(0, indent + 1));
}

function unquoted(name: string, text: string, offset: number): SettingValue {
  const trimmed = text.trim();
  const start = offset + text.length - text.trimStart().length;
  const inner = /^(["'`])(.*)\1,?$/.exec(trimmed)?.[2];
  return inner === undefined
    ? { name, start, end: start + trimmed.length }
    : { name, start: start + 1, end: start + 1 + inner.length };
}
