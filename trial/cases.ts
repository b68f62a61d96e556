import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { CouncilError, codeOf, messageOf } from '../src/common/errors.ts';
import { textValue } from '../src/config/values.ts';
import { parseYamlFile } from '../src/config/yaml/file.ts';
import { findRepository } from '../src/git/repository.ts';
import { tryGit } from '../src/git/run.ts';
import { NO_FETCH } from './history.ts';

const caseSchema = z.strictObject({
  repository: textValue,
  commit: textValue,
  subject: z.string().optional(),
  /** Makes it a regression. */
  fixed_by: textValue.optional(),
  fix_subject: z.string().optional(),
  /** Why a person left it out. */
  skip: textValue.optional(),
});

export type Case = z.infer<typeof caseSchema>;

const HEADING = `# Read each case with \`git show\`. One with fixed_by is a regression, and one without is a lasting commit.
# To leave one out, give it a line such as \`skip: the fix is of a typo\`.
`;

export function writeCases(file: string, cases: Case[]): void {
  try {
    writeFileSync(file, HEADING + stringify({ cases }, { lineWidth: 0 }), { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) === 'EEXIST')
      throw new CouncilError(`${file} exists, and may hold your choices.`, 'Name another file, or remove it.');
    throw new CouncilError(`${file} cannot be written: ${messageOf(error)}`, 'Name a file in a folder of yours.');
  }
}

/** With whole commit ids. A repository's path starts from the file's folder. */
export async function readCases(file: string): Promise<Case[]> {
  const cases: Case[] = [];
  for (const entry of parseYamlFile(file, readText(file), z.strictObject({ cases: z.array(caseSchema) })).cases) {
    const one = entry.skip ? entry : await resolveCase(entry, dirname(file));
    if (!one.skip && cases.some(({ commit, skip }) => !skip && commit === one.commit))
      throw new CouncilError(`${file} lists ${entry.commit} twice.`, 'Remove one, or give it a `skip`.');
    cases.push(one);
  }
  return cases;
}

/** The top of the checkout that holds a path. */
export async function checkoutAt(path: string): Promise<string> {
  const root = existsSync(path) ? (await findRepository(path))?.root : undefined;
  if (root && (await tryGit(root, ['rev-parse', '-q', '--verify', 'HEAD']))) return root;
  throw new CouncilError(
    `${path} is not a git checkout with commits.`,
    'Name a clone with its history and its files. A URL or a bare repository must be cloned first.',
  );
}

function readText(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new CouncilError(`${file} cannot be read: ${messageOf(error)}`, '`--list FILE` writes a file of cases.');
  }
}

async function resolveCase(entry: Case, folder: string): Promise<Case> {
  const repository = await checkoutAt(resolve(folder, entry.repository));
  const commit = await resolveCommit(repository, entry.commit);
  return {
    ...entry,
    repository,
    commit,
    fixed_by: entry.fixed_by && (await resolveCommit(repository, entry.fixed_by)),
  };
}

async function resolveCommit(root: string, name: string): Promise<string> {
  const args = ['rev-list', '--parents', '-1', '--end-of-options', `${name}^{commit}`, '--'];
  const [id, parent] = (await tryGit(root, args, NO_FETCH))?.split(' ') ?? [];
  if (id && parent) return id;
  throw new CouncilError(
    id ? `${name} has no parent in ${root}, so it is no change.` : `${root} has no commit ${name}.`,
    'Correct the case, or fetch the whole history if the clone is shallow.',
  );
}
