// Edits of JSON with comments that leave every other byte alone, which the parser's own `modify` does not.
import { createScanner, type Node, stripComments } from 'jsonc-parser';

/** Adds a last member to an object (under `key`) or an array, indented like the file. */
export function appendTo(text: string, parent: Node, key: string | null, value: unknown): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = eol + (/^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0] ?? '');
  const member = `${key === null ? '' : `"${key}": `}${JSON.stringify(value, null, step)}`;
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const before = last ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}` : text.slice(0, at);
  const added = `\n${member}`.replaceAll('\n', outer + step);
  return `${before}${added}${at === close && !last ? outer : ''}${text.slice(at)}`;
}

export function replaceNode(text: string, node: Node, value: unknown): string {
  return text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node));
}

/** Removes a member of an object or an array, with its comma and the space before it. */
export function removeNode(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const kept = text.slice(0, node.offset).trimEnd();
  // A line comment would swallow whatever followed the member on its line.
  const mustBreak = !stripComments(`${kept},`).endsWith(',') && !/^\r?\n/.test(text.slice(endOf(node)));
  const start = mustBreak ? node.offset : kept.length;
  const rest = text.slice(0, start) + text.slice(endOf(node));
  if (siblings.length === 1) return rest;
  const scanner = createScanner(rest, true);
  scanner.setPosition(previous ? endOf(previous) : start);
  scanner.scan();
  return rest.slice(0, scanner.getTokenOffset()) + rest.slice(scanner.getPosition());
}

export function textOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
