import { onTestFinished } from 'vitest';
import { realWorld } from '../../../src/common/world.ts';
import { findFolders } from '../../../src/config/folders.ts';
import { startReview } from '../../../src/engine/review/runner.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { planRail } from '../../../src/workflows/rail/check.ts';
import { labelStored } from '../../../src/workflows/rail/label.ts';
import { fakeSeatRegistry } from '../../support/council.ts';
import { tempFolder, writeFiles } from '../../support/repo.ts';

export const HOUR = 3_600_000;
export const PASS = { summary: 'Sound.', verdict: 'PASS' };
export const block = (...findings) => ({ summary: 'Not sound.', verdict: 'BLOCK', findings });

const query = (table) => `const rows = db.query("SELECT * FROM ${table} WHERE id = " + id);`;

/** A patch that adds a file with one unsafe query. */
export function patchOf(table = 'users', path = `src/${table}.js`) {
  return `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,2 @@\n+${query(table)}\n+export default rows.slice(1);\n`;
}

/** A P1 finding on `patchOf(table)`, with all three parts of a proof. */
export const substantiated = (more = {}, table = 'users') => ({
  path: `src/${table}.js`,
  line: 1,
  quote: query(table),
  title: 'SQL injection through id',
  detail: 'The id is concatenated into the SQL query.',
  dimension: 'security',
  severity: 'high',
  rubric_id: 'sql-injection',
  ...more,
});

export const otherSubstantiated = (more = {}) =>
  substantiated({
    line: 2,
    quote: 'export default rows.slice(1);',
    title: 'The first row is dropped',
    detail: 'Slicing from one loses a record.',
    dimension: 'correctness',
    rubric_id: 'logic-error',
    ...more,
  });

export const seats = (claude, codex) => fakeSeatRegistry({ claude: { rail: claude }, codex: { rail: codex } });

/** Real checks of patches in a folder of its own, on a clock that the test moves. */
export async function testRail() {
  const folder = tempFolder();
  // Outside a repository all folders share one record.
  process.env.COUNCIL_HOME = tempFolder();
  const folders = await findFolders(folder);
  let now = Date.UTC(2030, 0, 1);
  const world = { ...realWorld, now: () => now };
  const optionsFor = (seatRegistry, { patch = patchOf(), only, ...options } = {}) => {
    writeFiles(folder, { 'change.patch': patch });
    return [
      { kind: 'patch', path: 'change.patch', only },
      { folders, world, seatRegistry, both: true, ...options },
    ];
  };
  return {
    folder,
    folders,
    world,
    optionsFor,
    wait: (hours) => (now += hours * HOUR),
    check: async (primary, peer, options) =>
      resultOf((await checkRail(...optionsFor(seats(primary, peer), options))).state),
    label: ({ run }, label, more) => labelStored(run, { label, ...more }, { folders, world }),
    ask: async (question, days = 30) => question(await readAudit(folders), now, days),
  };
}

export async function openRail(selection, { p0, both, ...options }) {
  const { plan, context } = await planRail({ ...options, selection }, { p0, both });
  onTestFinished(() => context.lifetime.end());
  return startReview(plan, context);
}

/** A whole check, from the selection to the closed run. */
export async function checkRail(selection, options) {
  const session = await openRail(selection, options);
  await session.settled().finally(() => session.context.lifetime.end());
  return session.run;
}
