import { findFolders } from '../../src/config/folders.ts';
import { openContext } from '../../src/engine/context.ts';
import { beginPhase } from '../../src/workflows/phase/begin.ts';
import { initPhases } from '../../src/workflows/phase/init.ts';
import { resumePhases } from '../../src/workflows/phase/resume.ts';
import { phaseStatus } from '../../src/workflows/phase/status.ts';
import { submitPhase } from '../../src/workflows/phase/submit.ts';
import { fakeSeatRegistry } from './council.ts';
import { createRepo, writeFiles } from './repo.ts';

export const CHECK = 'git grep -q --untracked export -- src/add.js';

export const planOf = (command = CHECK) => `# Calculator

## Phase 1: Add
Files: \`src/add.js\`
${command && `Verification: \`${command}\``}
Acceptance:
- [ ] add returns the sum of two numbers

## Phase 2: Double
Files: \`src/double.js\`
`;

export const WRONG = 'export const add = (a, b) => a - b;\n';
export const RIGHT = 'export const add = (a, b) => a + b;\n';
export const DOUBLE = 'export const double = (a) => a * 2;\n';

export const PASS = { summary: 'It does what the phase asks.', verdict: 'PASS' };
export const BUG = {
  path: 'src/add.js',
  line: 1,
  quote: WRONG.trim(),
  title: 'add subtracts',
  detail: 'add(1, 2) gives -1.',
  dimension: 'correctness',
  severity: 'high',
};
export const bounce = (finding = {}) => ({
  summary: 'The sum is wrong.',
  verdict: 'PATCH_REQUIRED',
  findings: [{ ...BUG, ...finding }],
});

export const APPLIED = { patch_dispositions: [{ target_index: 0, disposition: 'applied' }] };

export const packet = (more = {}) => ({
  status: 'implemented',
  summary: 'Wrote the function.',
  files_touched: ['src/add.js'],
  ...more,
});

/** A builder's turn that writes these files and reports them. */
export const writes =
  (files, more) =>
  (_request, { folder }) => {
    writeFiles(folder, files);
    return packet({ files_touched: Object.keys(files), ...more });
  };

/** A run of a two-phase plan on in-process seats: Claude builds and Codex reviews. */
export async function startPhases({
  review = PASS,
  build,
  command = '',
  files = {},
  mine = {},
  flags,
  ...options
} = {}) {
  const repo = createRepo({ 'PLAN.md': planOf(command), ...files }).write(mine);
  const seatRegistry = fakeSeatRegistry({ claude: { build }, codex: { review } });
  const context = await openContext({ folders: await findFolders(repo.root), seatRegistry, flags, trust: true });
  await initPhases(context, { plan: 'PLAN.md', ...options });
  return {
    repo,
    seatRegistry,
    context,
    begin: () => beginPhase(context),
    submit: (more, packetFile) => submitPhase(context, { packet: packet(more), packetFile }),
    status: () => phaseStatus(context),
    resume: (choice, more) =>
      resumePhases(context, { choice, reason: 'Agreed.', by: 'a tester', confirmed: 'operator', ...more }),
  };
}

/** The same, with the first phase begun and `src/add.js` written. */
export async function buildPhaseOne({ source = WRONG, ...options } = {}) {
  const run = await startPhases(options);
  await run.begin();
  run.repo.write({ 'src/add.js': source });
  return run;
}
