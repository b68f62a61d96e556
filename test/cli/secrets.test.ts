import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/report/formats.ts';
import { council } from '../support/cli.ts';
import { changedRepo, injection, QUERY } from '../support/council.ts';
import { PASS, packet, RIGHT } from '../support/phase.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { githubToken, noise, privateKey } from '../support/secrets.ts';
import { PASS as PAIR_PASS, SOUND } from '../workflows/pair/support.ts';

const CREDENTIAL_FILES = [
  '.env',
  '.env~',
  '.env copy',
  '.env_prod',
  'prod.env.bak',
  '.flaskenv',
  'secrets.prod.yaml',
  '.npmrc',
  'terraform.tfvars',
];
const BOUND = 'const rows = db.query("SELECT * FROM users WHERE id = ?", [id]);';

/** A branch with a made-up secret in each place, by the name of the place. Those in `keptOut` belong in no git object. */
function plant() {
  const [keptOut, others] = [{}, {}];
  const keepOut = (place) => (keptOut[place] = noise(20));
  const other = (place) => (others[place] = noise(20));
  // Only the file's name gives the second value away.
  const settings = (made, place) => `SMTP_PASS=${made(place)}\nHOOK=${made(`${place}, unnamed`)}\n`;
  const token = (place) => (others[place] = githubToken());
  const key = (place) => {
    const pem = privateKey();
    others[place] = pem.split('\n')[2];
    return `${pem}\n`;
  };
  const rows = `id,name\n1,${keepOut('touched LFS file')}\n`;
  const oid = createHash('sha256').update(rows).digest('hex');
  const repo = createRepo({
    'PLAN.md': '# Plan\n\n## Phase 1: Add\nFiles: `src/add.js`\n',
    '.gitignore': 'ignored.txt\n',
    '.gitattributes': '*.csv filter=lfs -text\n*.ipynb filter=nbstripout\n',
    'data.csv': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${rows.length}\n`,
    'study.ipynb': 'source: old\n',
    'src/db.js': changedRepo().git('show', 'main:src/db.js'),
    'src/client.js': `export const client = connect('${token('unchanged file')}');\n`,
    'src/signing.js': `export const key = \`${key('key in an unchanged file')}\`;\n`,
    'deploy/tls.key': key('tracked key file'),
    'deploy/mail.env': `${settings(other, 'unchanged credential file')}DEBUG=true\n`,
  }).branch('feature');
  repo.commit({ 'src/once.js': `use('${token('earlier commit')}');\n` });
  repo.commit({
    'src/once.js': null,
    'src/db.js': changedRepo().read('src/db.js'),
    '.env.production': settings(other, 'committed credential file'),
  });
  repo.git('config', 'filter.lfs.process', 'false');
  repo.git('config', 'filter.nbstripout.clean', 'sed /^output/d');
  repo.write({
    ...Object.fromEntries(CREDENTIAL_FILES.map((name) => [name, settings(keepOut, name)])),
    '.envrc': `export HOOK=${keepOut('untracked script')}\n`,
    id_rsa: key('untracked key file'),
    'ignored.txt': keepOut('ignored file'),
    'data.csv': rows,
    'new.csv': keepOut('new LFS file'),
    'study.ipynb': `source: new\noutput: ${keepOut('notebook output')}\n`,
    'src/draft.js': `use('${token('uncommitted code')}');\nexport const draft = 1;\n`,
  });
  utimesSync(join(repo.root, 'data.csv'), 1, 1);
  return { repo, keptOut, all: { ...keptOut, ...others } };
}

function objectsIn(cwd, env = {}) {
  const git = (flag, input) =>
    execFileSync('git', ['cat-file', ...flag], { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8' });
  const ids = git(['--batch-all-objects', '--batch-check=%(objectname)']).split('\n').filter(Boolean);
  return { ids, text: (known = []) => git(['--batch'], ids.filter((id) => !known.includes(id)).join('\n')) };
}

test('no workflow gives a secret to a seat, a builder, a commit, a report or the record', async () => {
  const { repo, keptOut, all } = plant();
  const looking = (answer) => ({ ...answer, $dump: true });
  const edits = {
    'src/db.js': [QUERY, BOUND],
    'src/draft.js': ['draft = 1', 'draft = 2'],
    // The patch that is shown has these files' secrets as context.
    'src/signing.js': ['const key', 'const pem'],
    'deploy/mail.env': ['DEBUG=true', 'DEBUG=false'],
  };
  const scripts = {
    member: { opinion: [opinion([injection()]), opinion()].map(looking) },
    chair: { default: looking({ summary: 'It stands.' }) },
    primary: { default: looking(PASS) },
    peer: { default: looking(PASS) },
    verifier: { default: looking({ summary: 'I attacked it.' }) },
    fixer: { default: looking({ summary: 'Bound the id.', $replace: edits }) },
    implementer: { default: looking({ summary: 'I wrote it.', verdict: 'FINAL', $write: { 'sum.js': SOUND } }) },
    checker: { default: looking(PAIR_PASS) },
    maker: { default: looking({ ...packet(), $write: { 'src/add.js': RIGHT } }) },
    judge: { default: looking(PASS) },
  };
  const seats = scriptedSeats(scripts, { members: ['member'], phase: { builder: 'maker', reviewer: 'judge' } });
  const [home, before] = [tempFolder(), objectsIn(repo.root).ids];
  const mine = ['data.csv', 'study.ipynb', ...CREDENTIAL_FILES].map((path) => [path, repo.read(path)]);
  const draft = repo.read('src/draft.js');
  const found = {};
  const run = async (...args) => {
    const { stdout, stderr, exitCode } = await council(args, { cwd: repo.root, env: { COUNCIL_HOME: home } });
    found[`council ${args.join(' ')}`] = stdout + stderr;
    expect(stdout, stderr).not.toBe('');
    return exitCode;
  };

  expect(await run('--mode', 'ci', ...seats.args)).toBe(1);
  await Promise.all(FORMATS.map((format) => run('show', '--format', format)));
  expect(await run('fix', '--builder', 'fixer', '--format', 'json')).toBe(0);
  const { source, review } = JSON.parse(/^\{[^]*^\}/m.exec(Object.values(found).at(-1))[0]);
  // The uncommitted secret still stands, although the builder's commit has only its label.
  expect(review.findings.map(({ title, evidence }) => `${title} ${evidence.path}`).join()).toMatch(/Secret[^,]*draft/);
  expect(seats.calls('fixer')[0].prompt).not.toMatch(/\.env\b|Secret in/);
  await Promise.all([
    run('rail', 'check', '--primary', 'primary', '--peer', 'peer', ...seats.args),
    run('verify', '--peer-provider', 'verifier', ...seats.args),
  ]);
  expect(await run('pair', 'start', 'Add sum', '--impl', 'implementer', '--review', 'checker', ...seats.args)).toBe(0);
  expect(await run('phase', 'run', '--plan', 'PLAN.md', ...seats.args)).toBe(0);
  expect(await run('phase', 'close', '--apply')).toBe(0);
  expect(await run('fix', source, '--apply')).toBe(0);

  expect(mine.map(([path]) => [path, repo.read(path)])).toEqual(mine);
  expect(['src/draft.js', 'src/add.js'].map(repo.read)).toEqual([draft.replace('draft = 1', 'draft = 2'), RIGHT]);
  for (const name of Object.keys(scripts)) {
    const [{ seen }] = seats.calls(name);
    expect([seen.files['src/client.js'], seen.files['study.ipynb']], name).toEqual([
      expect.stringContaining("connect('[MASKED"),
      'source: new\n',
    ]);
    found[`seat ${name}`] = JSON.stringify(seats.calls(name));
  }
  expect(repo.git('branch')).toContain('council/pair-');
  // A commit that edits a file keeps the values that the user had committed in it.
  found['new objects of the repository'] = ['src/signing.js', 'deploy/mail.env'].reduce(
    (text, path) => text.replace(repo.read(path), ''),
    objectsIn(repo.root).text(before),
  );
  const names = readdirSync(home, { recursive: true, encoding: 'utf8' });
  // Between turns, a worktree has the committed files as every checkout does.
  for (const name of names.filter(
    (name) => statSync(join(home, name)).isFile() && !/worktrees.[^/\\]+[/\\]/.test(name),
  ))
    found[name] = readFileSync(join(home, name), 'latin1');
  const objects = join(
    home,
    names.find((name) => name.endsWith('objects')),
  );
  const frozen = objectsIn(repo.root, { GIT_OBJECT_DIRECTORY: objects }).text();
  expect(frozen).toContain('source: new');

  const leaksOf = (secrets, texts) =>
    Object.entries(texts).flatMap(([where, text]) =>
      Object.keys(secrets).flatMap((place) => (text.includes(secrets[place]) ? `${place} in ${where}` : [])),
    );
  expect([...leaksOf(all, found), ...leaksOf(keptOut, { "council's own objects": frozen })]).toEqual([]);
}, 120_000);
