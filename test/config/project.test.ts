import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { extendList, overlay } from '../../src/config/merge.ts';
import { loadProject } from '../../src/config/project.ts';
import { readGuidelines } from '../../src/subject/guidelines/read.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { placeOf, projectOf, refusal } from './support.ts';

test('flags win over the project, that over the user, and the user over the defaults', async () => {
  const project = await projectOf(
    { 'council.config.yaml': 'lang: fr\ntimeout: 20\nquality_gate: { high_max: 1 }' },
    {
      settings: {
        format: 1,
        lang: 'de',
        timeout: 10,
        quality_gate: { min_score: 80 },
        peer_review: { provider: 'codex' },
      },
      flags: { lang: 'ja', timeout: undefined },
    },
  );
  expect(project.config).toMatchObject({
    lang: 'ja',
    timeout: 20,
    quality_gate: { critical_max: 0, high_max: 1, min_score: 80 },
    concurrency: 3,
    max_bytes: 2_097_152,
  });
  const keys = ['lang', 'timeout', 'peer_review.provider', 'quality_gate.critical_max'];
  expect(keys.map((key) => project.origin(key))).toEqual(['flag', 'project', 'user', 'default']);
});

test("a slip in the user's settings names their file", async () => {
  expect(await refusal(() => projectOf({}, { settings: { chairmen: 'codex' } }))).toMatch(
    /config.json:1.*\n.*"chairman"/,
  );
});

test("--config takes the place of the project's file, and is trusted", async () => {
  const files = { 'council.config.yaml': 'broken: [', 'other.yaml': 'done_when: make' };
  const project = await projectOf(files, { configFile: 'other.yaml' });
  expect(project.config.done_when).toEqual(['make']);
  expect(project.untrusted).toEqual([]);
  expect(await refusal(() => projectOf({}, { configFile: 'gone.yaml' }))).toContain('gone.yaml does not exist');
});

test("a gate takes the base's rules, and says which files differ", async () => {
  const repo = createRepo({
    'council.config.yaml': 'quality_gate: { min_score: 85 }\n',
    '.council/personas/cto.md': '# Chief\n\nAsk about cost.\n',
  });
  const folders = await placeOf(repo.root);
  const revision = repo.git('rev-parse', 'HEAD');
  repo.write({ 'council.config.yaml': 'quality_gate: { min_score: 85 }\r\n' });
  expect((await loadProject({ folders, revision })).notes).toEqual([]);

  repo.commit({ 'council.config.yaml': 'not: [valid', '.council/presets/code-review.yaml': 'allow: unsigned-token' });
  const gate = await loadProject({ folders, revision });
  expect(gate.config.quality_gate.min_score).toBe(85);
  expect((await gate.preset('code-review')).forbidden.map(({ id }) => id)).toContain('unsigned-token');
  expect(await gate.persona('cto')).toEqual({ title: 'Chief', brief: 'Ask about cost.' });
  expect(gate.notes.join()).toMatch(/base revision.*council.config.yaml, .council\/presets\/code-review.yaml\.$/);

  const baseless = await loadProject({ folders, revision: null });
  expect(baseless.config.quality_gate.min_score).toBe(70);
  expect(baseless.notes.join()).toContain('--config');
});

test('links are followed inside the repository, and never out of it or to a secret', async () => {
  const outside = tempFolder();
  writeFiles(outside, { 'rules.md': 'outside', 'personas/cto.md': 'outside' });
  const repo = createRepo({ '.env': 'KEY=private', 'docs/rules.md': 'Be kind.', 'docs/c.yaml': 'lang: de' });
  const links = {
    'AGENTS.md': 'docs/rules.md',
    'council.config.yaml': 'docs/c.yaml',
    'out.md': join(outside, 'rules.md'),
    'env.md': '.env',
    'git.md': '.git/config',
    'loop.md': 'loop.md',
    '.council': outside,
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repo.root, path));
  const folders = await placeOf(repo.commit().root);

  for (const revision of [null, repo.git('rev-parse', 'HEAD')]) {
    const project = await loadProject({ folders, revision: revision ?? undefined });
    expect(project.config.lang).toBe('de');
    expect(await refusal(() => project.persona('cto'))).toContain('.council is a link');
    const source = { folders, revision, changed: [] };
    expect(await readGuidelines(source, project.config, [])).toEqual([{ path: 'AGENTS.md', text: 'Be kind.' }]);

    const guidelines = ['out.md', 'env.md', 'git.md', 'loop.md', '.env', '.git/config', '../x.md', '.council/rules.md'];
    const notes = [];
    expect(await readGuidelines(source, { ...project.config, guidelines }, [], notes)).toEqual([]);
    expect(notes).toHaveLength(guidelines.length);
  }
});

test("a project's policy adds to lists, replaces by id, and is checked line by line", async () => {
  const base = {
    paths: ['a'],
    rules: [
      { id: 'x', level: 1 },
      { id: 'y', level: 1 },
    ],
    limits: { low: 1, high: 2 },
  };
  expect(overlay(base, { paths: 'b', rules: [{ id: 'y', level: 2 }], limits: { high: 3 } }, extendList)).toEqual({
    paths: ['b', 'a'],
    rules: [
      { id: 'y', level: 2 },
      { id: 'x', level: 1 },
    ],
    limits: { low: 1, high: 3 },
  });

  const schema = z.strictObject({ paths: z.array(z.string()) });
  const project = await projectOf({
    '.council/policies/own/a.yml': 'paths: x',
    '.council/policies/b.yaml': '\npath: x',
  });
  expect(await project.policy('own/a', schema)).toEqual({ paths: ['x'] });
  expect(await refusal(() => project.policy('b', schema))).toMatch(/policies\/b.yaml:2.*\n.*"paths"/);
});
