import { resolve } from 'node:path';
import { isFile } from '../common/paths.ts';
import type { Folders } from '../config/folders.ts';

const DOCUMENT_NAME = /^[\p{L}\p{N}_./\\~-]+\.(md|txt|rst|adoc|pdf|docx?|rtf|odt|pptx|xlsx)$/iu;

/** The existing files that a request names, as it spells them. */
export function namedFiles(request: string, folders: Folders): string[] {
  return namesIn(request, folders).filter((name) => isFile(resolve(folders.cwd, name)));
}

/** The documents that a request seems to name, and that do not exist. */
export function missingDocuments(request: string, folders: Folders): string[] {
  return namesIn(request, folders).filter((name) => isDocumentName(name) && !isFile(resolve(folders.cwd, name)));
}

export function isDocumentName(name: string): boolean {
  return DOCUMENT_NAME.test(name);
}

function namesIn(request: string, folders: Folders): string[] {
  const quoted = Array.from(request.matchAll(/"([^"]+)"|`([^`]+)`|(?<!\w)'([^']+)'/g), (match) =>
    match[0].slice(1, -1),
  );
  // A bare word counts only when it looks like a path: "build" or "test" may well be a file too.
  const words = request
    .split(/[\s，。、：；？！]+/)
    .flatMap((word) => [word, word.replace(/^[@("'`[<]+|(:\d+)?[)"'`\]>.,;:!?]*$/g, '')])
    .filter((word) => /[./\\]/.test(word));
  return [...new Map([...quoted, ...words].map((name) => [resolve(folders.cwd, name), name])).values()];
}
