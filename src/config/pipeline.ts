import { existsSync, readFileSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { CouncilError } from '../common/errors.ts';
import type { Folders } from './folders.ts';
import { create, isTaken } from './starter.ts';

export const PIPELINES = ['github', 'gitlab'] as const;

export type Pipeline = (typeof PIPELINES)[number];

/** Where a pipeline gets council. */
interface Source {
  server: string;
  repo: string;
  commit: string;
}

// It goes into YAML and a shell's line, so it takes only characters that mean nothing to either.
const SOURCE = /^(?:git\+)?(https:\/\/[\w.-]+(?::\d+)?)\/([\w.-]+\/[\w./-]+?)(?:\.git)?\/?#(\w[\w./-]*)$/;
const GITLAB_FILE = '.gitlab-ci.yml';

const KEYS: Record<Pipeline, string> = {
  github: 'Add the repository secrets GEMINI_API_KEY, OPENAI_API_KEY and ANTHROPIC_API_KEY, or those that you have.',
  gitlab:
    'Add GEMINI_API_KEY, CODEX_API_KEY and ANTHROPIC_API_KEY, or those that you have, as masked CI/CD variables that are not protected. For comments, add GITLAB_TOKEN too.',
};

/** Writes the example as the project's pipeline, and replaces no file. Gives its path, and what the user has left to do. */
export function writePipeline(folders: Folders, kind: Pipeline, from?: string): { path: string; steps: string[] } {
  const source = from === undefined ? ownSource(kind) : namedSource(kind, from);
  const isIncluded = kind === 'gitlab' && isTaken(folders, GITLAB_FILE);
  const path = kind === 'github' ? '.github/workflows/council.yml' : isIncluded ? '.gitlab/council.yml' : GITLAB_FILE;
  if (isTaken(folders, path))
    throw new CouncilError(`${path} exists already, and is left as it is.`, 'Edit it, or move it away to start again.');
  // The first line says how to copy the example by hand.
  const example = readFileSync(assetPath(`examples/${kind}.yml`), 'utf8').replace(/^.*\n/, '');
  create(folders, path, source ? withSource(example, source) : example);
  const steps = [
    source
      ? `It installs council from ${source.server}/${source.repo} at ${source.commit}.`
      : 'This copy of council does not know its repository: in the file, replace OWNER/council and COMMIT. Or delete the file, and run this again with --from URL#COMMIT.',
    isIncluded && `Add \`- local: ${path}\` under \`include:\` in ${GITLAB_FILE}.`,
    KEYS[kind],
    'Then commit it. It begins as a soft rollout, which reports and fails no job.',
  ];
  return { path, steps: steps.flatMap((step) => step || []) };
}

function withSource(example: string, { server, repo, commit }: Source): string {
  return example
    .replace('https://github.com/OWNER/council.git#COMMIT', `${server}/${repo}.git#${commit}`)
    .replace('OWNER/council@COMMIT', `${repo}@${commit}`);
}

function namedSource(kind: Pipeline, address: string): Source {
  const source = parseSource(address);
  if (source && (kind === 'gitlab' || source.repo.split('/').length === 2)) return source;
  throw new CouncilError(
    `--from names no commit of a repository${kind === 'github' ? ' on GitHub' : ''}.`,
    'Write it as https://github.com/OWNER/council#COMMIT, with no password.',
  );
}

/** The build notes it. A workflow takes an action from GitHub only. */
function ownSource(kind: Pipeline): Source | null {
  const file = assetPath('dist/source.txt');
  const source = existsSync(file) ? parseSource(readFileSync(file, 'utf8')) : null;
  return kind === 'gitlab' || source?.server === 'https://github.com' ? source : null;
}

function parseSource(address: string): Source | null {
  const [, server, repo, commit] = SOURCE.exec(address) ?? [];
  return server && repo && commit ? { server, repo, commit } : null;
}
