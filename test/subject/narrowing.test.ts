import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createPathTest, literalPath } from '../../src/common/globs.ts';
import { summaryPrefix } from '../../src/hosts/post/markers.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { withheldIn } from '../../src/subject/skip.ts';
import { councilJson } from '../support/cli.ts';
import { changedRepo, holdCouncil, injection } from '../support/council.ts';
import { createRepo } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { diffOf, freeze, numbered, refusalOf, TOKEN } from '../support/subject.ts';

const pathsOf = (subject) => subject.files.map(({ path }) => path);

test('paths narrow a change or a patch, and the subject says what is left out', async () => {
  const repo = createRepo({ 'lib/old.js': numbered(9), vault: '\0GITCRYPT\0' })
    .branch('work')
    .commit({ 'lib/old.js': null, 'moved.js': numbered(9), 'lib/a.js': 'a\n', 'library/b.js': `${TOKEN}\n` })
    .write({ 'app/[id]/page.ts': 'page\n', 'app/i/page.ts': 'other\n', 'big.txt': numbered(900), vault: 'plain\n' });
  const only = (paths, cwd = repo.root, source = { kind: 'branch' }) =>
    freeze(cwd, { ...source, only: paths }, { max_bytes: 2000 });

  const lib = await only(['./lib/', 'lbi']);
  expect(pathsOf(lib)).toEqual(['lib/a.js', 'moved.js']);
  expect(lib).toMatchObject({ description: 'work → main, only lbi, lib', hits: [] });
  expect(withheldIn(lib)).toEqual(['vault']);
  expect(lib.notes).toEqual([
    expect.stringMatching(/part of the change.*big.txt, library\/b.js/),
    'No changed file is in: lbi.',
  ]);
  expect(pathsOf(await only(['[id]', '../lib/a.*'], join(repo.root, 'app')))).toEqual(['app/[id]/page.ts', 'lib/a.js']);
  expect(pathsOf(await only(['*.ts']))).toEqual(['app/[id]/page.ts', 'app/i/page.ts']);
  const rest = await only([':!big.txt', ':!app/i', ':!lib*', ':!dosc']);
  expect(pathsOf(rest)).toEqual(['app/[id]/page.ts', 'moved.js', 'vault']);
  expect(rest.description).toBe('work → main, except app/i, big.txt, dosc, lib*');
  expect(rest.notes).toContain('No changed file is in: dosc.');
  expect(pathsOf(await only([':!i', '.'], join(repo.root, 'app')))).toEqual(['app/[id]/page.ts']);
  expect(await refusalOf(only([':!.']))).toContain('leave every file out');
  expect(await refusalOf(only(['../elsewhere']))).toContain('is not a path in the repository');

  const piped = { kind: 'piped', bytes: Buffer.from(`${repo.git('diff', 'main', 'work')}\n`) };
  expect(diffOf(await only(['lib/a.js'], repo.root, piped))).toEqual({ 'lib/a.js': ['+a'] });
  expect(await refusalOf(only(['lib'], repo.root, { kind: 'piped', bytes: Buffer.from('A plan') }))).toContain(
    'Only a change',
  );
  expect((await only(['.'], repo.root, { kind: 'commit', ref: 'HEAD' })).narrowed).toBeUndefined();
});

test('a part shares no pass, history or summary with the whole, and what lies outside it stays masked', async () => {
  const repo = changedRepo().commit({ 'lib/a.js': 'a\n', 'conf.js': 'const password = "hunter2-Zq81xKp0vR";\n' });
  const review = async (answer, only) => {
    const seats = { gemini: { opinion: answer }, codex: { opinion: answer }, claude: {} };
    const { state, councils } = await holdCouncil(seats, { repo, selection: { kind: 'branch', only } });
    const conf = (await councils.context.workspaces.workspaceOf(state.subject)).read('conf.js');
    await councils.close();
    return { ...state, conf, summary: summaryPrefix(resultOf(state)) };
  };
  const part = await review(opinion(), ['lib']);
  expect(part.decision.outcome).toBe('pass');
  expect(part.conf).toMatch(/password = "(?!hunter2)/);
  const whole = await review(opinion([injection()]));
  expect([whole.lineage, whole.decision.outcome]).toEqual([null, 'fail']);
  expect(whole.summary).not.toBe(part.summary);
  expect((await review(opinion(), ['lib/'])).lineage).toMatchObject({ kind: 'reused', run: part.id });
  repo.write({ 'conf.js': 'edited\n' });
  expect((await review(opinion(), ['lib'])).lineage).toMatchObject({ kind: 'incremental', carriedFiles: ['lib/a.js'] });
  const everyFile = await review(opinion(), ['conf.js', 'lib', 'src']);
  expect(everyFile.subject.id).not.toBe(whole.subject.id);
  expect((await review(opinion(), ['docs'])).decision.outcome).toBe('inconclusive');
});

test('a file that is added to the paths is within them, and its name leaves no other out', () => {
  const isWithin = createPathTest([':!test', literalPath('test/a.js'), literalPath(':!lib')]);
  expect(['lib/a.js', 'test/a.js', 'test/b.js'].filter((name) => isWithin(name))).toEqual(['lib/a.js', 'test/a.js']);
});

test('a gate takes a range and paths', async () => {
  const cwd = changedRepo().commit({ 'lib/a.js': 'a\n', 'b.js': 'b\n' }).root;
  const flags = [
    '--commit',
    'main..HEAD',
    '--path',
    'lib',
    '--path',
    'src',
    ...scriptedSeats({ a: {}, chair: {} }).args,
  ];
  const { json } = await councilJson(['verify', '--floor-only', ...flags], { cwd });
  expect(json.subject).toMatchObject({
    description: 'commits main..HEAD, only lib, src',
    paths: ['lib', 'src'],
    files: 2,
  });
});
