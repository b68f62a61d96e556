import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { insideOf } from '../../common/paths.ts';
import { tryGit } from '../../git/run.ts';
import { findProgram } from '../../process/find-program.ts';

const PRINT_SITES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';
const ANSWER_MS = 10_000;

/** The checkout's folders that the Python on PATH imports from, because a package in them is installed as editable. */
export async function findEditable(root: string): Promise<string[]> {
  const python = findProgram('python3') ?? findProgram('python');
  const manifests = ['*pyproject.toml', '*setup.py', '*setup.cfg'];
  if (!python || !(await tryGit(root, ['ls-files', '-co', '--exclude-standard', '--', ...manifests]))) return [];
  // In the checkout, whose `.python-version` may choose the interpreter. With -I it imports nothing from there.
  const options = { cwd: root, stdin: 'ignore', timeout: ANSWER_MS, lines: true, reject: false } as const;
  const { stdout: sites } = await execa(python, ['-I', '-c', PRINT_SITES], options);
  return [...new Set(sites.filter((site) => existsSync(site)).flatMap((site) => editableIn(site, root)))];
}

/** The same for one site-packages folder, as paths from the top of the checkout. */
export function editableIn(site: string, root: string): string[] {
  const folders = readdirSync(site).flatMap((name) => {
    if (name.endsWith('.pth')) return readFileSync(join(site, name), 'utf8').split(/\r?\n/);
    if (!/editable.*\.py$/.test(name)) return [];
    // A finder maps each package's name to its place.
    const places = readFileSync(join(site, name), 'utf8').matchAll(/['"]\w+['"][:,] ['"]([^'"]+)['"]/g);
    return [...places].map(([, place = '']) => dirname(place.replace(/[/\\]+__init__\.py$/, '')));
  });
  return folders.filter(isAbsolute).flatMap((folder) => insideOf(root, folder) ?? []);
}
