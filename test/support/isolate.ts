// Every test file starts from an environment built from nothing, so that no test can find a real seat, key or setting.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
const [home, bin, temp] = ['home', 'bin', 'tmp'].map((name) => join(root, name));
for (const folder of [home, bin, temp]) mkdirSync(folder);

const tools = 'for tool in git sh sleep cat env ps sed uname basename dirname; do command -v $tool; done; true';
for (const path of execFileSync('sh', ['-c', tools], { encoding: 'utf8' }).trim().split('\n')) {
  symlinkSync(path, join(bin, path.split('/').at(-1)));
}
symlinkSync(process.execPath, join(bin, 'node'));

const before = { ...process.env };
replaceEnvironment({
  HOME: home,
  PATH: bin,
  TMPDIR: temp,
  LANG: 'C.UTF-8',
  COUNCIL_HOME: join(home, 'council'),
  // Nothing listens on port 1, so a developer's own Ollama is never detected.
  OLLAMA_HOST: '127.0.0.1:1',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
});
fc.configureGlobal({ seed: 20270102 });

afterAll(() => {
  replaceEnvironment(before);
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});

function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name];
  Object.assign(process.env, env);
}
