import { expect, test } from 'vitest';
import { loadProject } from '../../src/config/project.ts';
import { floorChecksOf } from '../../src/subject/floor/checks.ts';
import { freezeSubject } from '../../src/subject/freeze.ts';
import { resolveTarget } from '../../src/subject/target.ts';
import { createRepo } from '../support/repo.ts';
import { placeOf, refusal } from './support.ts';

test("a project's pattern that backtracks without end is stopped and named", async () => {
  const repo = createRepo({
    '.council/presets/code-review.yaml': "forbidden: [{ id: slow, pattern: '^(a+)+$', title: T, dimension: style }]",
  }).write({ 'a.js': `${'a'.repeat(60)}!\n` });
  const folders = await placeOf(repo.root);
  const project = await loadProject({ folders });
  const subject = await freezeSubject(await resolveTarget({ kind: 'uncommitted' }, folders), {
    folders,
    config: project.config,
  });
  const { forbidden } = await project.preset('code-review');
  expect(await refusal(() => floorChecksOf(subject, forbidden))).toContain('"slow" takes too long');
});
