import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The repository and commit that this copy is built from, which a pipeline can install. Null without a public address. */
export function sourceOf(root) {
  if (!existsSync(join(root, '.git'))) return null;
  const git = (...args) => spawnSync('git', args, { cwd: root, encoding: 'utf8' }).stdout?.trim() ?? '';
  // The user name and any password stay out.
  const remote = /^(?:https:\/\/(?:[^/]*@)?([^/@]+)\/|(?:ssh:\/\/)?[\w.-]+@([\w.-]+)(?::\d+\/|[:/]))([\w./-]+)$/;
  const [, web, ssh, path] = remote.exec(git('remote', 'get-url', 'origin')) ?? [];
  const commit = git('rev-parse', '-q', '--verify', 'HEAD');
  return path && commit ? `https://${web ?? ssh}/${path}#${commit}` : null;
}
