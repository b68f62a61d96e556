import { readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { realWorld } from '../../../src/common/world.ts';
import { readRun, reopenRun, startRun } from '../../../src/engine/store/store.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { listRuns, pathsOf } from '../../../src/record/runs.ts';
import { renderReport } from '../../../src/report/render.ts';
import { emptyFolders, programOf } from '../../support/record.ts';
import { changedRepo, reviewed, startOf } from '../../support/reviewed.ts';

const change = await changedRepo();

test('a run reads back as it was, with raw answers and without deltas, and is listed and audited', async () => {
  const folders = emptyFolders();
  const { run } = await reviewed({ ...change, folders });
  expect(readRun(folders, null).state).toEqual(run.state);
  expect(readFileSync(pathsOf(folders, run.state.id).log('review'), 'utf8')).not.toContain('A DELTA');
  expect(listRuns(folders)).toMatchObject([{ id: run.state.id, outcome: 'fail', findings: 2 }]);
  expect(await readAudit(folders)).toMatchObject([{ action: 'review', run: run.state.id, outcome: 'fail' }]);
});

test('a held run can be read but not reopened, until it is closed', async () => {
  const folders = emptyFolders();
  const held = await reviewed({ ...change, folders }, { open: true });
  expect(readRun(folders, null).state.status).toBe('finished');
  expect(() => reopenRun(null, { folders, world: realWorld })).toThrow('is open in process');
  await held.close();
  const again = reopenRun(null, { folders, world: realWorld });
  again.run.emit({ type: 'notice', text: 'Later' });
  await again.close();
  expect(readRun(folders, null).state.notices).toEqual(['Later']);
});

test('a state folder that cannot be made costs the record, not the review', async () => {
  const folders = emptyFolders();
  writeFileSync(folders.stateFolder, '');
  const { run } = await reviewed({ ...change, folders });
  expect(renderReport('text', run)).toMatch(/^FAIL.*This run is not stored\. Cannot write the record.*COUNCIL_HOME/s);
});

test('a disk that fills up midway gives one notice, and leaves a log that reads', async () => {
  const folders = emptyFolders();
  const program = programOf(`
    import { realWorld } from './common/world.ts';
    import { startRun } from './engine/store/store.ts';
    const { run, close } = startRun(${JSON.stringify(await startOf(change))}, { folders: ${JSON.stringify(folders)}, world: realWorld });
    const turn = { participant: 'a', stage: 'opinion', round: 0, shard: 0, attempt: 1 };
    for (const size of [10, 900000, 10]) run.emit({ type: 'turn-started', turn, prompt: 'x'.repeat(size) });
    run.emit({ type: 'ended', how: 'finished' });
    await close();
    console.log(JSON.stringify([run.state.status, ...run.state.notices]));`);
  const { stdout } = await execa('sh', ['-c', 'ulimit -f 200; exec node "$0"', program]);
  expect(JSON.parse(stdout)).toEqual(['finished', expect.stringMatching(/not fully stored.*size limit/)]);
  expect(readRun(folders, null).state.turns).toHaveLength(1);
});

test('resume is offered for an unfinished run only once nobody holds it', async () => {
  const folders = emptyFolders();
  const { run } = await reviewed({ ...change, folders: emptyFolders() });
  const held = startRun(run.events[0], { folders, world: realWorld });
  const shown = async () => renderReport('text', readRun(folders, null));
  expect(await shown()).toContain('still at work');
  expect(await shown()).not.toContain('council resume');
  await held.close();
  expect(await shown()).toContain('council resume');
});
