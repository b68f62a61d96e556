import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { sourceOf } from '../../scripts/source.mjs';
import { findFolders } from '../../src/config/folders.ts';
import { writePipeline } from '../../src/config/pipeline.ts';
import { council } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';

test('init --ci writes the example with its source filled in, and replaces nothing', async () => {
  const repo = createRepo();
  const from = 'https://github.com/acme/council.git#v1';
  const { stdout } = await council(['init', '--ci', 'github', '--from', from], { cwd: repo.root });
  expect(stdout).toMatch(/^Wrote .github\/workflows\/council.yml\n.*acme\/council at v1.*secrets/s);
  const workflow = repo.read('.github/workflows/council.yml');
  expect(parse(workflow).jobs.review.steps.at(-2).uses).toBe('acme/council@v1');

  const folders = await findFolders(repo.root);
  const write = (kind, source = from) => writePipeline(folders, kind, source);
  expect(() => write('github')).toThrow('exists already');
  expect(() => write('gitlab', `${from}"; id`)).toThrow('names no commit');
  expect(write('gitlab', 'https://code.example.com/a/b/council#v1').path).toBe('.gitlab-ci.yml');
  expect(write('gitlab')).toMatchObject({ steps: expect.arrayContaining([expect.stringContaining('include:')]) });
  expect(repo.read('.gitlab-ci.yml')).toContain('"git+https://code.example.com/a/b/council.git#v1"');
  expect(workflow + repo.read('.gitlab/council.yml')).not.toMatch(/OWNER|COMMIT/);
});

test('a pipeline is not written through a link', async () => {
  const [repo, outside] = [createRepo(), tempFolder()];
  symlinkSync(outside, join(repo.root, '.github'));
  const folders = await findFolders(repo.root);
  expect(() => writePipeline(folders, 'github')).toThrow('.github is a link');
  expect(readdirSync(outside)).toEqual([]);
});

test('the build notes a public address of its source, and no password', () => {
  const repo = createRepo();
  const sources = ['https://ann:pw@github.com/a/council.git', 'git@github.com:a/council.git', '/srv/council'].map(
    (url) => {
      repo.git('config', 'remote.origin.url', url);
      return sourceOf(repo.root);
    },
  );
  const address = `https://github.com/a/council.git#${repo.git('rev-parse', 'HEAD')}`;
  expect(sources).toEqual([address, address, null]);
});
