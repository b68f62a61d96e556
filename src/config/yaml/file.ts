import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import type * as z from 'zod';
import { CouncilError, messageOf } from '../../common/errors.ts';
import { explainIssue } from './explain-issue.ts';
import { parseLeniently } from './lenient.ts';

export const MAX_FILE_BYTES = 1024 * 1024;
const MAX_ALIASES = 100;
const WRITE_OUT = 'Write the values out in place of the aliases (*name).';

const SYNTAX_REMEDIES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  MULTIPLE_DOCS: 'Remove the --- line and keep one document.',
  BAD_DQ_ESCAPE: 'Put a value with backslashes in single quotes.',
};

/**
 * Reads YAML that a person wrote. An error names the file, the line and the likely fix.
 * `complete` lays the file's content over other content before the schema sees it.
 */
export function parseYamlFile<T>(
  name: string,
  text: string,
  schema: z.ZodType<T>,
  complete: (content: unknown) => unknown = (content) => content,
): T {
  if (text.length > MAX_FILE_BYTES) throw tooLarge(name);
  if (text.includes('\0')) throw new CouncilError(`${name} is not UTF-8 text.`, 'Save it with the UTF-8 encoding.');

  const lineCounter = new LineCounter();
  const at = (offset: number): string => `${name}:${lineCounter.linePos(offset).line}`;
  // The library's own check of repeated keys is quadratic.
  const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false, logLevel: 'error' } as const;
  const document = parseDocument(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), options);
  const [error] = document.errors;
  if (error) {
    const problem = `${at(error.pos[0])}: not valid YAML: ${error.message.split(';')[0]}.`;
    throw new CouncilError(problem, remedyForSyntax(error, text));
  }
  checkNodes(document, at);

  const result = parseLeniently(schema, complete(contentOf(name, document)));
  if (result.success) return result.data;
  const { path, problem, remedy } = explainIssue(result.error.issues, schema);
  throw new CouncilError(`${at(offsetOf(document, path))}: ${problem}`, remedy);
}

export function tooLarge(name: string): CouncilError {
  return new CouncilError(`${name} is over 1 MB, the limit for a file of rules.`, 'Shorten it, or name another file.');
}

function remedyForSyntax(error: YAMLError, text: string): string {
  // Both come with text pasted from a page or a chat.
  if (/^```/m.test(text)) return 'Remove the lines of the Markdown code fence (```).';
  if (text.includes('\u00a0')) return 'The file holds no-break spaces. Replace them with ordinary ones.';
  return SYNTAX_REMEDIES[error.code] ?? 'Check the indentation and brackets; quote a value that holds ": ".';
}

function checkNodes(document: Document, at: (offset: number) => string): void {
  const anchors = new Set<string>();
  const fail = (node: Node, problem: string, remedy: string): never => {
    throw new CouncilError(`${at(node.range?.[0] ?? 0)}: ${problem}`, remedy);
  };
  let aliases = 0;
  visit(document, (_key, node, parents) => {
    if (isAlias(node)) {
      if (!anchors.has(node.source)) {
        fail(node, 'YAML reads a value that starts with * as an alias.', `Put it in quotes: "*${node.source}"`);
      }
      if (++aliases > MAX_ALIASES || parents.some((parent) => 'anchor' in parent && parent.anchor === node.source)) {
        fail(node, 'its aliases expand without bound.', WRITE_OUT);
      }
    } else if (isNode(node) && node.anchor) anchors.add(node.anchor);

    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (!isScalar(key)) continue;
      if (keys.has(key.value)) fail(key, `"${key.source}" is given twice.`, 'Join the two, or remove one.');
      keys.add(key.value);
    }
  });
}

function contentOf(name: string, document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    throw new CouncilError(`${name}: its aliases cannot be expanded: ${messageOf(error)}.`, WRITE_OUT);
  }
}

/** Where the deepest part of `path` that the file holds begins. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, above);
}
