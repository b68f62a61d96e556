import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createWorktree } from '../../src/builders/create.ts';
import { findFolders } from '../../src/config/folders.ts';
import { loadProject } from '../../src/config/project.ts';
import { writeSources } from '../../src/proof/trees/sources.ts';
import { withFreshTree } from '../../src/subject/checkout/fresh-tree.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { openWorkspace } from '../../src/subject/workspace/open.ts';
import { createRepo, repoAt, tempFolder } from '../support/repo.ts';
import { diffOf, freeze, numbered, refusalOf } from '../support/subject.ts';

afterEach(() => vi.unstubAllEnvs());

function sparseClone() {
  const others = {
    '.gitattributes': 'x linguist-vendored\n',
    '.council/waivers.yaml': '# none\n',
    'out/b': 'b\n',
    'out/c': 'c\n',
    'out/e': 'e\n',
    'out/.gitattributes': '*.x text\n',
  };
  const origin = createRepo({ 'in/a': 'a\n', 'in/f': 'first\n', 'in/old': numbered(9), 'out/d': 'old\n', ...others });
  origin.commit({ 'in/f': 'between\n' });
  origin.commit({ 'out/d': 'new\n', 'in/f': 'last\n', 'in/old': null, 'in/new': numbered(10) });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = repoAt(tempFolder());
  origin.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${origin.root}`, clone.root);
  clone.git('sparse-checkout', 'set', '--sparse-index', 'in');
  return { origin, clone };
}

async function pathsInWorkspace(subject, root) {
  const workspace = await openWorkspace(subject, await findFolders(root));
  await workspace.release();
  return workspace.paths().filter((path) => !path.startsWith('.'));
}

test('uncommitted work in a sparse, partial clone asks the remote for nothing, also for checks and proofs', async () => {
  const { clone } = sparseClone();
  const trace = join(tempFolder(), 'trace');
  vi.stubEnv('GIT_TRACE', trace);
  const subject = await freeze(clone.write({ 'in/a': 'edited\n' }).root);
  expect(readFileSync(trace, 'utf8').match(/--missing=print/g)).toHaveLength(1);
  const folders = await findFolders(clone.root);
  expect(diffOf(subject)).toEqual({ 'in/a': ['-a', '+edited'] });
  expect(subject.notes).toEqual([
    expect.stringMatching(/not fetched 6 files.*: \.council\/waivers\.yaml, out\/ \(5 files\)/),
  ]);
  expect(await pathsInWorkspace(subject, clone.root)).toEqual(['in/a', 'in/f', 'in/new']);
  await withFreshTree(subject.snapshot, folders, async (folder) => {
    expect([readdirSync(folder).sort(), repoAt(folder).git('status', '--porcelain')]).toEqual([
      ['.git', '.gitattributes', 'in'],
      'M in/a',
    ]);
  });
  expect((await writeSources(subject, subject.snapshot, folders, tempFolder())).shared.paths).toEqual([
    '.gitattributes',
    'in/f',
    'in/new',
  ]);
  expect(readFileSync(trace, 'utf8')).not.toContain('fetch');
});

test('changed files are fetched; without the remote they are sent whole or named', async () => {
  const { origin, clone } = sparseClone();
  const selection = { kind: 'base', ref: 'HEAD~2' };
  renameSync(origin.root, `${origin.root}.away`);
  const offline = await freeze(clone.root, selection);
  expect(diffOf(offline)).toMatchObject({ 'in/f': ['+last'], 'in/old': SKIPPED.unfetched, 'out/d': SKIPPED.unfetched });
  expect(offline.notes.join('\n')).toMatch(/shown as added: in\/f\.\n.*not scanned for secrets: in\/f\./);
  expect(await pathsInWorkspace(offline, clone.root)).toEqual(['in/a', 'in/f', 'in/new']);
  const folders = await findFolders(clone.root);
  const project = await loadProject({ folders, revision: 'HEAD' });
  const build = () =>
    createWorktree({ name: 'b', subject: offline, folders, project, signal: new AbortController().signal });
  expect(await refusalOf(build())).toContain('A builder needs every file');

  renameSync(`${origin.root}.away`, origin.root);
  const online = await freeze(clone.root, selection);
  expect(diffOf(online)).toMatchObject({ 'in/f': ['-first', '+last'], 'out/d': ['-old', '+new'] });
  expect(await pathsInWorkspace(online, clone.root)).toEqual(expect.arrayContaining(['out/d']));
  expect(await pathsInWorkspace(online, clone.root)).not.toContain('out/b');
  expect(repoAt((await build()).folder).read('out/b')).toBe('b\n');
});
