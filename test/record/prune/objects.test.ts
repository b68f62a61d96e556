import { expect, test } from 'vitest';
import { removeObjects, unneededObjects } from '../../../src/record/prune/objects.ts';
import { openWorkspace } from '../../../src/subject/workspace/open.ts';
import { holdCouncil } from '../../support/council.ts';
import { opinion } from '../../support/seats.ts';

const content = { default: opinion() };
const seats = { gemini: content, codex: content, claude: content };

test('frozen work goes once it is old and no kept run needs it', async () => {
  const { repo, councils, state: older } = await holdCouncil(seats);
  const review = async (files) => {
    repo.write(files);
    const session = await councils.convene('Review this change.', null);
    await session.settled();
    return session.run.state;
  };
  const gone = await review({ 'lib/shared.js': 'shared();\n', 'lib/draft.js': 'first();\n' });
  const kept = await review({ 'lib/draft.js': 'second();\n' });
  const { folders } = councils.context;
  const tomorrow = Date.now() + 86_400_000;

  expect(await unneededObjects(folders, [], Date.now())).toEqual([]);
  removeObjects(folders, await unneededObjects(folders, [older.id, kept.id], tomorrow));

  await expect(openWorkspace(gone.subject, folders)).rejects.toThrow('no longer stored');
  const workspace = await openWorkspace(kept.subject, folders);
  expect(['lib/shared.js', 'lib/draft.js'].map((path) => workspace.read(path))).toEqual(['shared();\n', 'second();\n']);
  await workspace.release();
  expect(repo.git('fsck', '--no-dangling')).toBe('');
});
