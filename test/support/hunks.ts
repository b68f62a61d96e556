/** A changed file with one hunk for each list of diff lines, a hundred lines apart. */
export function fileOf(path, ...hunks) {
  return {
    path,
    oldPath: null,
    status: 'modified',
    modeChanged: false,
    binary: false,
    added: 0,
    removed: 0,
    hunks: hunks.map((lines, index) => ({ oldStart: 1 + index * 100, newStart: 1 + index * 100, heading: '', lines })),
    digest: path,
    skipped: null,
  };
}

export function subjectOf(files, hits = []) {
  return { kind: 'change', description: 'a change', id: 'id', snapshot: null, files, background: [], notes: [], hits };
}
