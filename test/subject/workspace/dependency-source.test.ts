import { realpathSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { holdCouncil } from '../../support/council.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';

test("a reader is offered the change's installed packages, less caches, credentials and the user's own folders", async () => {
  const ignored = 'node_modules\n.venv\n.env\n/Pods\n';
  const installed = `.env Pods/notes.txt php/vendor/o/p/a.php other/node_modules/x/index.js
    node_modules/a/index.js node_modules/a/.eslintrc node_modules/.vite/app.js node_modules/@o/copied/.env
    node_modules/.pnpm/b@1/node_modules/b/.npmrc node_modules/a/node_modules/.cache/x web/node_modules/c/.git/config
    .venv/pyvenv.cfg .venv/pip.conf .venv/lib/python3.12/site-packages/d/__init__.py`.split(/\s+/);
  const repo = createRepo({ '.gitignore': ignored, 'php/composer.json': '{}', 'other/a.js': '' }).write({
    ...Object.fromEntries(installed.map((path) => [path, 'x\n'])),
    '.gitignore': `${ignored}vendor\n`,
    'web/a.js': 'one\n',
    'linked/a.js': 'two\n',
    'php/a.php': 'three\n',
  });
  symlinkSync(tempFolder(), join(repo.root, 'linked/node_modules'));
  const { seatRegistry } = await holdCouncil(
    { gemini: { opinion: opinion(), traits: { readsFiles: false } }, codex: { opinion: opinion() }, claude: {} },
    { repo },
  );

  const offered = await seatRegistry.callsTo('codex')[0].options.dependencies();
  const named = offered.map(({ folder, hidden }) => [
    relative(realpathSync(repo.root), folder),
    hidden.map((path) => relative(folder, path)).sort(),
  ]);
  expect(Object.fromEntries(named)).toEqual({
    '.venv/lib/python3.12/site-packages': [],
    node_modules: ['.pnpm/b@1/node_modules/b/.npmrc', '.vite', '@o/copied/.env', 'a/node_modules/.cache'],
    'web/node_modules': ['c/.git'],
  });
  expect(seatRegistry.callsTo('gemini')[0].options.dependencies).toBeUndefined();
});
