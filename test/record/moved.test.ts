import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { findStateFolder } from '../../src/config/state-folder/find.ts';
import { stateName } from '../../src/config/state-folder/git-folder.ts';
import { readTrust, rememberTrust } from '../../src/config/trust/store.ts';
import { openContext } from '../../src/engine/context.ts';
import { findRepository } from '../../src/git/repository.ts';
import { listRuns } from '../../src/record/runs.ts';
import { closeSeat } from '../../src/workflows/pair/done.ts';
import { drivePair } from '../../src/workflows/pair/session.ts';
import { readPair } from '../../src/workflows/pair/store.ts';
import { readPhaseState } from '../../src/workflows/phase/store.ts';
import { triageStored } from '../../src/workflows/triage.ts';
import { changedRepo, holdCouncil } from '../support/council.ts';
import { startPhases } from '../support/phase.ts';
import { createRepo, repoAt, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { SOUND, seatPair } from '../workflows/pair/support.ts';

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

  test("keeps a pair, whose builder's worktree works and passes the write guard", async () => {
    const { repo, context, id } = await seatPair();
    const moved = repoAt(move(repo.root));
    const there = await openContext({ folders: await findFolders(moved.root), seatRegistry: context.seatRegistry });
    await drivePair(there, id).settled();
    expect(repoAt(readPair(there.folders, id).seats.impl.worktree.folder).git('status', '--short')).toBe('');

    // The reviewer's word can be overridden after the move too, and `done` follows it.
    const override = (outcome) => triageStored(there.folders, id, [{ type: 'override', outcome, reason: 'Mine.' }]);
    expect((await override('fail')).owner.state).toBe('blocked');
    await expect(closeSeat(there, id, 'impl')).rejects.toThrow('has not passed');
    await override('pass');
    await closeSeat(there, id, 'impl');
    expect(moved.read('sum.js')).toBe(SOUND);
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

test('commands that start at once in a new repository take one state folder', async () => {
  const [home, repository] = [tempFolder(), await findRepository(createRepo().root)];
  // A folder without an owner makes the search wait, and the other command comes first.
  mkdirSync(join(home, 'unowned'));
  const slower = findStateFolder(home, repository);
  const usual = join(home, stateName(repository.commonDir));
  mkdirSync(usual);
  expect((await slower).folder).toBe(usual);
});
