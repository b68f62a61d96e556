import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { applyWork, ConflictError, mergeWork } from '../../src/builders/deliver.ts';
import { removeWorktree } from '../../src/builders/remove.ts';
import { createRepo } from '../support/repo.ts';
import { startBuilder } from './support.ts';

const text = (first, last) => `${first}\n2\n3\n${last}\n`;

describe('applying', () => {
  it("joins the builder's work with edits made meanwhile, once, and leaves the index alone", async () => {
    const repo = createRepo({ a: text(1, 4), gone: 'x' }).write({ a: text('draft', 4) });
    const { worktree, context, commit } = await startBuilder(repo);
    const image = Buffer.from([0, 255, 13, 10]);
    const head = await commit({ a: text('fixed', 4), gone: null, 'new/語 [1].png': image });
    repo.write({ a: text('draft', 'meanwhile') });

    expect(await applyWork(worktree, head, context)).toEqual(['a', 'gone', 'new/語 [1].png']);
    expect(await applyWork(worktree, head, context)).toEqual([]);
    expect(await applyWork(worktree, worktree.start, context)).toEqual([]);
    expect(repo.read('a')).toBe(text('fixed', 'meanwhile'));
    expect(readFileSync(join(repo.root, 'new/語 [1].png'))).toEqual(image);
    expect(repo.git('diff', '--cached')).toBe('');
    await removeWorktree(worktree);
    expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1);
  });

  it('stops on a conflict with both sides intact, also before the first commit', async () => {
    const repo = createRepo(null).write({ a: text(1, 4), b: 'b' });
    const { worktree, context, commit, git } = await startBuilder(repo);
    const head = await commit({ a: text('theirs', 4), b: 'changed', c: 'theirs' });
    repo.write({ a: text('mine', 4), c: 'mine' });
    await expect(applyWork(worktree, head, context)).rejects.toThrow('conflict with yours in a, c.');
    expect(['a', 'b', 'c'].map(repo.read)).toEqual([text('mine', 4), 'b', 'mine']);
    expect(git('show', 'HEAD:c')).toBe('theirs');
  });
});

describe('merging', () => {
  it("keeps the builder's commits and the user's uncommitted work", async () => {
    const repo = createRepo({ a: text(1, 4), b: 'b' });
    const { worktree, context, commit } = await startBuilder(repo, { branch: 'impl' });
    const head = await commit({ a: text('built', 4) });
    repo.commit({ a: text(1, 'moved on') }).write({ a: 'unsaved', b: 'unsaved' });
    await expect(mergeWork(worktree, head, 'Merge', context)).rejects.toThrow(ConflictError);
    expect(repo.read('a')).toBe('unsaved');

    repo.git('checkout', 'a');
    expect(await mergeWork(worktree, head, 'Merge', context)).toBe(repo.git('rev-parse', 'HEAD'));
    expect(repo.git('rev-parse', 'HEAD^2')).toBe(head);
    expect(['a', 'b'].map(repo.read)).toEqual([text('built', 'moved on'), 'unsaved']);
    await removeWorktree(worktree);
    expect(repo.git('branch')).toBe('* main');
  });

  it('keeps the uncommitted work that a builder started from out of the history', async () => {
    const repo = createRepo({ a: 'a' }).write({ notes: 'private' });
    const { worktree, context, commit } = await startBuilder(repo, { branch: 'impl' });
    await mergeWork(worktree, await commit({ a: 'built' }), 'Build it', context);
    expect(repo.git('log', '--format=%s')).toBe('Build it\nStart');
    expect(repo.git('status', '--porcelain')).toBe('?? notes');
    expect(repo.read('a')).toBe('built');
  });
});
