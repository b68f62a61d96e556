import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readChanges, readPatch } from '../../src/builders/changes.ts';
import { createWorktree } from '../../src/builders/create.ts';
import { applyWork } from '../../src/builders/deliver.ts';
import { removeWorktree } from '../../src/builders/remove.ts';
import { guardWrites } from '../../src/builders/write-guard.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { createRepo } from '../support/repo.ts';
import { startBuilder } from './support.ts';

describe("a builder's worktree", () => {
  it('starts from uncommitted work after setup, and shows all that the builder changed', async () => {
    const repo = createRepo({ a: 'old', b: 'b', c: 'c' }).write({ a: 'draft', new: 'new' });
    const status = repo.git('status', '--porcelain');
    const { worktree, request, write, git } = await startBuilder(repo, { setup: 'cat a new > built', branch: 'impl' });
    expect(readFileSync(join(worktree.folder, 'built'), 'utf8')).toBe('draftnew');
    expect(git('status', '--porcelain', '--branch')).toBe('## impl');

    git('mv', 'b', 'moved');
    git('commit', '-m', 'Move');
    git('update-index', '--assume-unchanged', 'c');
    write({ c: 'hidden', untracked: 'x' });
    const { tree, files } = await readChanges(worktree);
    expect(files.map(({ path, status }) => `${status} ${path}`)).toEqual([
      'deleted b',
      'modified c',
      'added moved',
      'added untracked',
    ]);
    expect(String(await readPatch(worktree, worktree.start, tree))).toContain('+hidden');
    expect(await createWorktree(request)).toEqual(worktree);
    expect(repo.git('status', '--porcelain')).toBe(status);
  });

  it('leaves nothing behind when setup fails, and recovers from a start that was killed', async () => {
    const repo = createRepo();
    await expect(startBuilder(repo, { setup: 'echo no luck; exit 1', branch: 'impl' })).rejects.toThrow('no luck');
    expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
    const { worktree, request } = await startBuilder(repo);
    rmSync(`${worktree.folder}.json`);
    expect(await createWorktree(request)).toEqual(worktree);
  });

  it('is committed without hooks, filters or signing', async () => {
    const repo = createRepo({ '.gitattributes': '*.txt filter=spy\n' });
    const { commit, git } = await startBuilder(repo);
    const spy = `echo ran > ${join(repo.root, 'spied')}`;
    repo.write({ '.git/hooks/reference-transaction': `#!/bin/sh\n${spy}\n` });
    chmodSync(join(repo.root, '.git/hooks/reference-transaction'), 0o755);
    repo.git('config', 'filter.spy.clean', spy);
    repo.git('config', 'commit.gpgSign', 'true');
    const head = await commit({ 'a.txt': 'text' });
    expect(await commit({})).toBe(head);
    expect(git('show', 'HEAD:a.txt')).toBe('text');
    expect(existsSync(join(repo.root, 'spied'))).toBe(false);
  });

  it('is removed only when no work would be lost', async () => {
    const repo = createRepo();
    const { worktree, write, commit } = await startBuilder(repo, { branch: 'impl' });
    write({ a: 'work' });
    await expect(removeWorktree(worktree, { keepBranch: true })).rejects.toThrow('1 uncommitted file');
    const head = await commit({});
    await expect(removeWorktree(worktree)).rejects.toThrow('not merged');
    await removeWorktree(worktree, { keepBranch: true });
    await removeWorktree(worktree);
    expect(existsSync(worktree.folder)).toBe(false);
    expect(repo.git('rev-parse', 'impl')).toBe(head);
    await expect(startBuilder(repo, { branch: 'impl' })).rejects.toThrow('already exists');
  });
});

describe('the write guard', () => {
  it('refuses and audits protected paths, also ignored ones, and commits or runs nothing', async () => {
    const repo = createRepo({
      '.gitignore': '.husky/_\n*.local.json\n',
      '.github/workflows/ci.yml': 'ci',
      '.council/policies/protected-paths.yaml': 'paths: [migrations/]\n',
    });
    repo.git('config', 'core.hooksPath', 'tools/hooks');
    const { context, commit } = await startBuilder(repo, { protect: ['PLAN.md'] });
    const edits = {
      '.git': 'gitdir: elsewhere',
      '.github/workflows/ci.yml': null,
      '.husky/_/pre-commit': 'x',
      '.claude/settings.local.json': '{}',
      'Council.Config.yaml': 'x',
      'tools/hooks/pre-push': 'x',
      'migrations/1.sql': 'x',
      'PLAN.md': 'x',
    };
    const error = await commit({ ...edits, 'src/fine.ts': 'x', '.github/README.md': 'x' }).catch((thrown) => thrown);
    expect(error.breaches.map(({ path }) => path).sort()).toEqual(Object.keys(edits).sort());
    expect(await readAudit(context.folders)).toMatchObject([
      { action: 'writeguard', run: 'run-1', breaches: error.breaches },
    ]);
  });

  it("refuses links that lead out, also in the builder's own commit", async () => {
    const { worktree, context, git } = await startBuilder(createRepo());
    const bad = { absolute: worktree.root, chained: 'here/../x', settings: '.claude', up: '../x' };
    for (const [name, target] of Object.entries({ ...bad, here: '.', fine: 'README.md' })) {
      symlinkSync(target, join(worktree.folder, name));
    }
    const breaches = Object.keys(bad).map((path) => ({ path }));
    await expect(guardWrites(worktree, context)).rejects.toMatchObject({ breaches });
    git('add', '-A');
    git('commit', '-m', 'Link');
    await expect(applyWork(worktree, git('rev-parse', 'HEAD'), context)).rejects.toMatchObject({ breaches });
  });
});
