import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

const TOOLS = 'git sh bash sleep cat env ps sed uname basename dirname bwrap which';

/** Replaces the environment with one built from nothing, where no real seat, key or setting can be found. Returns the way back. */
export function isolate() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
  const [home, bin, temp] = ['home', 'bin', 'tmp'].map((name) => join(root, name));
  for (const folder of [home, bin, temp]) mkdirSync(folder);
  const found = execFileSync('sh', ['-c', `for tool in ${TOOLS}; do command -v $tool; done; true`], {
    encoding: 'utf8',
  });
  for (const path of found.trim().split('\n')) symlinkSync(path, join(bin, basename(path)));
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
  return () => {
    replaceEnvironment(before);
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  };
}

function replaceEnvironment(env) {
  const isTheRunners = (name) => /^(VITEST|COUNCIL_BENCH_|NODE_ENV$)/.test(name);
  for (const name of Object.keys(process.env)) if (!isTheRunners(name)) delete process.env[name];
  Object.assign(process.env, env);
}
