import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULTS } from '../../src/config/config-schema.ts';
import { loadProject } from '../../src/config/project.ts';
import { createSettings, readSettings } from '../../src/config/settings.ts';
import { copyPreset, writeStarter } from '../../src/config/starter.ts';
import { tempFolder } from '../support/repo.ts';
import { plainFolders, projectOf, refusal } from './support.ts';

test('the starter changes no default, holds valid examples and points at a schema of every key', async () => {
  const folders = plainFolders();
  const [text, schema] = writeStarter(folders).map((path) => readFileSync(join(folders.cwd, path), 'utf8'));
  expect((await loadProject({ folders })).config).toEqual(DEFAULTS);
  const uncommented = await projectOf({ 'council.config.yaml': text.replace(/^# (?=\w+:)/gm, '') });
  expect(uncommented.config.done_when).toEqual(['npm test']);

  expect(text).toContain('$schema=.council/config.schema.json');
  const { properties } = JSON.parse(schema);
  expect(Object.keys(properties)).toEqual(['format', ...Object.keys(DEFAULTS)]);
  expect(properties.members).toMatchObject({ type: ['array', 'string'], description: expect.any(String) });
  expect(properties.quality_gate.properties.on_fail).toMatchObject({ enum: ['block', 'warn'], default: 'block' });
  expect(await refusal(() => writeStarter(folders))).toContain('exists already');
});

test("new settings carry the format's version", async () => {
  const folders = plainFolders();
  await createSettings(folders);
  expect(await readSettings(folders)).toEqual({ format: 1 });
});

test('a copy equals its original, and under a new name takes none of its requests', async () => {
  const folders = plainFolders();
  const project = await loadProject({ folders });
  const original = await project.preset('code-review');
  await copyPreset(folders, 'code-review', 'api');
  await copyPreset(folders, 'code-review');
  expect(await project.preset('code-review')).toEqual(original);
  expect(await project.preset('api')).toEqual({ ...original, name: 'api', keywords: [], generic_keywords: [] });
  expect(await refusal(() => copyPreset(folders, 'planning', 'API'))).toContain('exists already');
  expect(await refusal(() => copyPreset(folders, 'planning', '../x'))).toContain('cannot name a preset');
});

test('nothing is written through a link out of the project', async () => {
  const [folders, outside] = [plainFolders(), tempFolder()];
  symlinkSync(outside, join(folders.cwd, '.council'));
  expect(await refusal(() => writeStarter(folders))).toContain('is a link');
  expect(await refusal(() => copyPreset(folders, 'planning'))).toContain('is a link');
  expect(readdirSync(outside)).toEqual([]);
});
