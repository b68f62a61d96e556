import { isUnread } from '../../engine/coverage.ts';
import { shardsWithoutQuorum } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';

const DECLARATIONS = [
  /\b(?:function\*?|def|fn|fun|func(?: \([^)]*\))?|sub|class|interface|struct|enum|trait)\s+([\w$]+)/,
  // Only at the margin, as a local variable concerns no other file.
  /^(?:(?:export|pub|declare) )?(?:const|let|var|val|static|type|#define) ([\w$]+)/,
  /^(?:module\.)?(?:exports\.)?([\w$]+) ?=(?!=)/,
  // A method, or a function in a language that has no word for it.
  /^\s*(?:[\w<>[\],*&:?]+\s+)*\*?(?!(?:if|for|while|switch|catch|function)\b)([\w$]+)\([^()]*\)[^;=()]*\{\s*$/,
];
/** Parameters or exported names that take a line each, with the lines' markers. */
const WRAPPED_LIST = /^.*(?:\(|(?:export|exports =|__all__ =) [{[])$(?:\n.*){1,30}?\n.[ \t]*[)}\]].*/gm;
const EXPORT_LIST = /^.(?:export (?:type )?\{|export default \w+;?$|module\.exports ?=|__all__ ?=)/;
const LONGEST_DECLARATION = 300;

/** The files that need no second reading: a quorum has read their diff, and what they rest on is as it was. */
export function filesToCarry(earlier: RunState, subject: Subject): string[] {
  if (earlier.subject.snapshot?.base !== subject.snapshot?.base) return [];
  const files = new Map(subject.files.map((file) => [file.path, file]));
  // No diff shows a seat what such a file took with it, so nobody can tell which others relied on that.
  const hasLeft = (file: SubjectFile): boolean =>
    file.skipped ? isUnread(file) && !file.binary && !files.has(file.path) : files.get(file.path)?.skipped !== null;
  if (earlier.subject.files.some(hasLeft)) return [];

  const before = new Map(earlier.subject.files.map((file) => [file.path, file]));
  // The same holds for the name that a file of the base had.
  if (subject.files.some(({ path, oldPath }) => oldPath !== null && before.get(path)?.oldPath !== oldPath)) return [];
  const short = new Set(shardsWithoutQuorum(earlier).flatMap((shard) => earlier.shards[shard]?.parts.map(pathOf)));
  const isAsRead = ({ path, digest }: SubjectFile): boolean =>
    before.get(path)?.digest === digest && !before.get(path)?.skipped && !short.has(path);
  const sent = subject.files.filter(({ skipped }) => !skipped);
  const altered = new Set(sent.flatMap((file) => (isAsRead(file) ? [] : alteredNames(before.get(file.path), file))));
  return sent.filter((file) => isAsRead(file) && !usesAny(file, altered)).map(pathOf);
}

/** What a file declared or exported in the tree that was read, and does otherwise or not at all now. */
function alteredNames(before: SubjectFile | undefined, now: SubjectFile): string[] {
  const onlyIn = (one: SubjectFile | undefined, other: SubjectFile | undefined, mark: '+' | '-'): string[] => {
    const known = new Set(statementsOf(other, mark));
    return statementsOf(one, mark).filter((statement) => !known.has(statement));
  };
  const statements = [...onlyIn(before, now, '+'), ...onlyIn(now, before, '-')];
  const exported = statements.filter((statement) => EXPORT_LIST.test(statement)).flatMap(wordsOf);
  return [
    ...declaredIn(statements),
    ...exported.filter((word) => !/^(export|exports|default|module|type|as|from)$/.test(word)),
  ];
}

/** The lines that bear a mark, and the wrapped lists that hold such a line. */
function statementsOf(file: SubjectFile | undefined, mark: '+' | '-'): string[] {
  const side = linesOf(file).filter((line) => line.startsWith(mark) || line.startsWith(' '));
  const lists = side.join('\n').match(WRAPPED_LIST) ?? [];
  return [...side, ...lists].filter((statement) => statement.startsWith(mark) || statement.includes(`\n${mark}`));
}

function usesAny(file: SubjectFile, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  const lines = linesOf(file);
  const used = lines.flatMap(wordsOf).filter((word) => names.has(word));
  if (used.length === 0) return false;
  // `const name = require(…)` takes the name from elsewhere.
  const own = new Set(declaredIn(lines.filter((line) => !/\b(?:require|import)\(/.test(line))));
  return used.some((name) => !own.has(name));
}

function declaredIn(lines: string[]): string[] {
  return lines.flatMap((line) =>
    DECLARATIONS.flatMap((form) => form.exec(line.slice(1, LONGEST_DECLARATION))?.[1] ?? []),
  );
}

function wordsOf(text: string): string[] {
  return text.match(/[\w$]+/g) ?? [];
}

function linesOf(file: SubjectFile | undefined): string[] {
  return file?.hunks.flatMap(({ lines }) => lines) ?? [];
}

function pathOf({ path }: { path: string }): string {
  return path;
}
