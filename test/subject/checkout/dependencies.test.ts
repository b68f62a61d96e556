import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readChanges } from '../../../src/builders/changes.ts';
import { checkTree } from '../../../src/subject/floor/check-tree.ts';
import { startBuilder } from '../../builders/support.ts';
import { freezeRepo } from '../../support/frozen.ts';
import { createRepo, tempFolder, writeFiles } from '../../support/repo.ts';

beforeEach(() => void vi.stubEnv('PATH', `${process.env.PATH}:/usr/bin:/bin`));
afterEach(() => vi.unstubAllEnvs());

async function check(repo, commands, { on = 'HEAD', ...more } = {}) {
  const { folders, project } = await freezeRepo(repo);
  const { signal } = new AbortController();
  return checkTree(on, { folders, config: project.config, setup: null, commands, signal, ...more });
}
const outputs = async (...args) => (await check(...args)).map(({ output }) => output);

function link(repo, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(repo.root, path)), { recursive: true });
    symlinkSync(target, join(repo.root, path));
  }
}

/** Workspaces as pnpm lays them out. The user has edited the package `lib` since the commit. */
function monorepo() {
  const repo = createRepo({
    '.gitignore': 'node_modules/\ndist\n.env\n/php/vendor/*\n!.keep\n/vendor/bundle\n.bundle\n',
    'package.json': '{}',
    Gemfile: '',
    'packages/lib/index.js': 'module.exports = "committed"',
    'packages/app/index.js': 'console.log(require("lib"), require("plugin"), require("nested"))',
    'php/composer.json': '{}',
    'php/vendor/.keep': '',
  });
  const store = 'node_modules/.pnpm/plugin@1/node_modules';
  repo.write({
    'packages/lib/index.js': 'module.exports = "edited"',
    [`${store}/plugin/index.js`]: 'module.exports = require("lib")',
    [`${store}/plugin/.env`]: 'A=1',
    'packages/app/node_modules/nested/index.js': 'module.exports = "nested"',
    'node_modules/.bin/tool': `#!/bin/sh\ncat "${repo.root}/packages/lib/index.js"\n`,
    'node_modules/.cache/built.js': '',
    'php/vendor/autoload.php': 'php',
    'vendor/bundle/gem.rb': 'ruby',
    '.bundle/config': '',
    'dist/node_modules/built.js': '',
    '.env': 'A=1',
  });
  chmodSync(join(repo.root, 'node_modules/.bin/tool'), 0o555);
  const globalLink = join(tempFolder(), 'lib');
  symlinkSync(join(repo.root, 'packages/lib'), globalLink);
  link(repo, {
    'node_modules/plugin': '.pnpm/plugin@1/node_modules/plugin',
    'node_modules/linked': globalLink,
    [`${store}/lib`]: join(repo.root, 'packages/lib'),
    'packages/app/node_modules/lib': '../../lib',
  });
  return repo;
}

describe('a fresh tree', () => {
  test("has the installed dependencies, which lead to its own code and never to the user's", async () => {
    const repo = monorepo();
    vi.stubEnv('PATH', join(repo.root, 'node_modules/.bin') + delimiter + process.env.PATH);
    expect(
      await outputs(repo, [
        'node packages/app/index.js',
        'tool',
        'cat node_modules/linked/index.js',
        'cat php/vendor/autoload.php "$BUNDLE_PATH/gem.rb"',
        'find . -name .env -o -name built.js -o -name .bundle',
        'for name in plugin linked; do echo harm > node_modules/$name/index.js; done; rm -rf packages/app/node_modules/*/',
      ]),
    ).toEqual(['committed committed nested', ...Array(2).fill('module.exports = "committed"'), 'phpruby', '', '']);
    expect(execaSync('node', ['packages/app/index.js'], { cwd: repo.root }).stdout).toBe('edited edited nested');
  });

  test('gets no copy by way of a link that the reviewed code holds', async () => {
    const [repo, elsewhere] = [createRepo({ '.gitignore': 'node_modules\n' }), tempFolder()];
    link(repo, { app: elsewhere });
    repo.git('add', '-A');
    repo.git('commit', '-m', 'Link');
    repo.git('rm', 'app');
    repo.write({ 'app/index.js': '', 'app/node_modules/a/index.js': '' });
    expect(await check(repo, ['true'])).toMatchObject([{ state: 'passed' }]);
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  test('keeps what `setup` installs, and has the rest for a `setup` that installs nothing', async () => {
    const repo = monorepo();
    const list = (setup) => outputs(repo, ['echo $(ls node_modules php/vendor)'], { setup });
    expect(await list('mkdir node_modules node_modules/own')).toEqual(['node_modules: own php/vendor: autoload.php']);
    const copied = ['node_modules: linked plugin php/vendor: autoload.php'];
    expect(await list('true')).toEqual(copied);
    expect(await list('node_modules/.bin/tool')).toEqual(copied);
  });

  const python = '/usr/bin/python3';
  test.skipIf(!existsSync(python)).each([
    ['in the checkout', (repo) => join(repo.root, '.venv')],
    ['elsewhere', () => tempFolder()],
  ])('imports its own source through an editable install in an environment %s', async (where, place) => {
    const repo = createRepo({ '.gitignore': '.venv\n', 'pyproject.toml': '', 'src/shop.py': 'print("committed")' });
    const venv = place(repo.write({ 'src/shop.py': 'print("edited")' }));
    execaSync(python, ['-m', 'venv', '--without-pip', venv]);
    const site = join('lib', readdirSync(join(venv, 'lib'))[0], 'site-packages');
    writeFiles(venv, {
      [`${site}/shop.pth`]: join(repo.root, 'src'),
      'bin/shop': `#!${venv}/bin/python\nimport shop\n`,
    });
    chmodSync(join(venv, 'bin/shop'), 0o755);
    if (where === 'in the checkout') {
      vi.stubEnv('COUNCIL_HOME', join(tempFolder(), 'Application Support'));
      const { worktree } = await startBuilder(repo);
      writeFiles(worktree.folder, { 'src/shop.py': 'print("built")' });
      const script = '.venv/bin/shop && . .venv/bin/activate && python -m shop';
      expect(execaSync('sh', ['-c', script], { cwd: worktree.folder }).stdout).toBe('built\nbuilt');
    }
    vi.stubEnv('PATH', join(venv, 'bin') + delimiter + process.env.PATH);
    vi.stubEnv('VIRTUAL_ENV', venv);
    const setup = where === 'in the checkout' ? 'touch "$VIRTUAL_ENV/installed" "$(command -v shop).new"' : null;
    expect(await outputs(repo, ['shop', 'python -m shop'], { setup })).toEqual(['committed', 'committed']);
    expect(['installed', 'bin/shop.new'].filter((path) => existsSync(join(venv, path)))).toEqual([]);
  });
});

test("a builder's dependencies are no part of its work, whatever it does to .gitignore", async () => {
  const { worktree, commit, git } = await startBuilder(monorepo());
  await commit({ '.gitignore': 'php\n', 'node_modules/plugin/more.js': '' });
  expect((await readChanges(worktree)).files.map(({ path }) => path)).toEqual(['.gitignore']);
  expect(git('status', '--porcelain')).toBe('');
  expect(readFileSync(join(worktree.folder, 'node_modules/plugin/index.js'), 'utf8')).toContain('require');
});

describe('a check that does not pass', () => {
  test('is told from a broken environment', async () => {
    const repo = monorepo();
    const outcomes = await check(repo, [
      'test -f .env',
      'grep -q edited packages/lib/index.js',
      'exit 1',
      'no-such-program',
    ]);
    expect(outcomes.map(({ state, broken }) => [state, broken?.cause])).toEqual([
      ['not_run', 'fresh_tree'],
      ['failed', undefined],
      ['failed', undefined],
      ['not_run', 'missing_program'],
    ]);
    expect(outcomes[0].broken).toMatchObject({
      reason: expect.stringContaining('.env'),
      remedy: expect.stringContaining('setup'),
    });
    expect(await check(repo, ['true'], { setup: 'echo no luck; exit 1' })).toMatchObject([
      { state: 'not_run', output: expect.stringContaining('no luck'), broken: { cause: 'setup' } },
    ]);
    expect(await check(repo, ['true'], { on: 'nothing' })).toMatchObject([{ broken: { cause: 'no_tree' } }]);
    expect(await check(repo, ['test -f .env'], { proven: ['test -f .env'] })).toMatchObject([{ state: 'failed' }]);
  });

  test('is not run when a package that the project asks for is missing, and fails when its own file is', async () => {
    const manifests = {
      'package.json': '{ "devDependencies": { "left-pad": "1" } }',
      'requirements.txt': 'Py_Dep>=2\n',
    };
    const python = (name) => `echo "No module named '${name}'"; exit 1`;
    const commands = [`node -r left-pad -e 0`, python('py_dep'), 'node -r typo -e 0', python('mine'), './check.sh'];
    const outcomes = await check(createRepo(manifests), commands);
    expect(outcomes.map(({ state, broken }) => broken?.cause ?? state).join()).toBe(
      'dependency,dependency,failed,failed,failed',
    );
  });

  test('says when the tree asks for other dependencies than it was given', async () => {
    const repo = monorepo().write({ 'package.json': '{ "dependencies": {} }' });
    expect(await outputs(repo, ['exit 1', 'true'])).toEqual([expect.stringContaining('differs in package.json'), '']);
  });
});
