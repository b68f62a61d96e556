export const FORMATS = ['text', 'markdown', 'json', 'jsonl', 'ndjson', 'sarif', 'gitlab', 'junit'] as const;

export type Format = (typeof FORMATS)[number];

/** The format that a file's name stands for. */
export const EXTENSIONS: Record<string, Format> = {
  '.txt': 'text',
  '.md': 'markdown',
  '.json': 'json',
  '.ndjson': 'ndjson',
  '.jsonl': 'jsonl',
  '.sarif': 'sarif',
  '.xml': 'junit',
};
