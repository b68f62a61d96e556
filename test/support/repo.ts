import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A folder that goes when the test file ends. */
export function tempFolder() {
  return mkdtempSync(join(tmpdir(), 'folder-'));
}

/** Writes `{ path: content }` under a folder; null removes the file. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file);
    else writeFileSync(file, content);
  }
}

/** The text of every file under a folder, by its path. */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !lstatSync(join(folder, name)).isDirectory());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** A real repository on `main`, with `files` as its first commit. Null gives one with no commit. */
export function createRepo(files = { 'README.md': '# Sample\n' }) {
  const repo = repoAt(tempFolder());
  repo.git('init', '-q', '-b', 'main', '--template=');
  return files ? repo.commit(files, 'Start') : repo;
}

export function repoAt(root) {
  const repo = {
    root,
    git: (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim(),
    read: (path) => readFileSync(join(root, path), 'utf8'),
    write(changes) {
      writeFiles(root, changes);
      return repo;
    },
    commit(changes = {}, message = 'Change') {
      repo.write(changes).git('add', '-A');
      repo.git('commit', '-q', '--allow-empty', '-m', message);
      return repo;
    },
    branch(name) {
      repo.git('checkout', '-q', '-b', name);
      return repo;
    },
  };
  return repo;
}
