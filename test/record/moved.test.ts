import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { readTrust, rememberTrust } from '../../src/config/trust/store.ts';
import { listRuns } from '../../src/record/runs.ts';
import { readPhaseState } from '../../src/workflows/phase/store.ts';
import { changedRepo, holdCouncil } from '../support/council.ts';
import { startPhases } from '../support/phase.ts';
import { repoAt, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';

const stateOf = async (root) => (await findFolders(root)).stateFolder;

function move(from, to = join(tempFolder(), 'moved')) {
  renameSync(from, to);
  return to;
}

function copy(from, to = join(tempFolder(), 'copy')) {
  cpSync(from, to, { recursive: true, preserveTimestamps: true });
  return to;
}

function clone(from, to = join(tempFolder(), 'clone')) {
  repoAt(from).git('clone', '-q', from, to);
  return to;
}

async function review(repo) {
  const member = { opinion: opinion() };
  const { councils } = await holdCouncil({ gemini: member, codex: member, claude: {} }, { repo });
  await councils.close();
  return stateOf(repo.root);
}

describe.skipIf(process.platform === 'win32')('a checkout that moves', () => {
  test('keeps its record and its phase run, which no copy or clone takes, and is asked for trust again', async () => {
    const { repo, context } = await startPhases();
    const { stateFolder } = context.folders;
    await rememberTrust(context.folders, ['npm test']);
    const [before, after] = [copy(repo.root), copy(repo.root)];
    expect(await stateOf(before)).not.toBe(stateFolder);

    const renamed = move(repo.root, `${repo.root}-old`);
    for (const other of [after, clone(renamed, repo.root)]) expect(await stateOf(other)).not.toBe(stateFolder);
    expect(await stateOf(renamed)).toBe(stateFolder);

    const root = move(renamed);
    const folders = await findFolders(root);
    expect(await readPhaseState(folders)).toMatchObject({ root, plan: { file: join(root, 'PLAN.md') } });
    expect(readTrust(folders).size).toBe(0);

    // Into the very folder that it used to be.
    const aside = move(root);
    mkdirSync(root);
    const nested = move(aside, join(root, 'app'));
    expect((await readPhaseState(await findFolders(nested))).root).toBe(nested);
  });

  test('hands its record to a new clone in its place only when it is deleted', async () => {
    const origin = changedRepo().root;
    const root = clone(origin);
    const state = await stateOf(root);
    rmSync(root, { recursive: true });
    expect(await stateOf(clone(origin, root))).toBe(state);
  });

  test.for(['committed', 'uncommitted'])('is known by its %s work, where the record names no owner', async (work) => {
    const origin = changedRepo();
    const twin = clone(origin.root);
    const repo = work === 'committed' ? origin : repoAt(clone(origin.root)).write({ 'src/db.js': 'export {};\n' });
    const state = await review(repo);
    rmSync(join(state, 'owner.json'));
    const later = copy(repo.root);
    const root = move(repo.root);

    for (const other of [twin, later]) expect(await stateOf(other)).not.toBe(state);
    expect(listRuns(await findFolders(root))).toHaveLength(1);
  });
});
