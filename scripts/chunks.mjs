// Left alone, a bundler splits the code that commands share into a hundred chunks, and Node spends longer finding them than
// running them. Here a module joins the first chunk whose roots import it, and still runs only when something needs it.
import { join } from 'node:path';
import { root } from './install.mjs';

const ENTRY = 'src/cli/main.ts';
const ROOTS = {
  program: ['src/cli/program.ts'],
  start: ['src/cli/start-screen.ts', 'src/engine/decision.ts', 'src/common/severity.ts'],
  record: ['src/config/folders.ts', 'src/record/runs.ts', 'src/engine/store/store.ts'],
  review: [
    'src/engine/context.ts',
    'src/engine/review.ts',
    'src/engine/review-session.ts',
    'src/engine/desk.ts',
    'src/engine/answers/form.ts',
    'src/engine/prompts/render.ts',
    'src/engine/prompts/subject-view.ts',
    'src/engine/seating.ts',
    'src/engine/shard-plan.ts',
    'src/subject/freeze.ts',
    'src/cli/conclude.ts',
    'src/cli/selection.ts',
    'src/cli/visit-room.ts',
  ],
  seats: ['src/seats/registry.ts', 'src/engine/sitting.ts'],
  report: ['src/report/render.ts'],
  council: ['src/cli/convene.ts'],
  rail: ['src/workflows/rail/check.ts'],
};

/** A rolldown code-splitting group. */
export function sharedChunks() {
  let chunkOf;
  return { name: (id, graph) => (chunkOf ??= assign(graph)).get(id) ?? null };
}

function assign(graph) {
  const chunkOf = new Map();
  // What the entry itself imports stays with it, so that `--version` loads nothing else.
  for (const [chunk, roots] of [[null, [ENTRY]], ...Object.entries(ROOTS)]) {
    const queue = roots.map((path) => join(root, path));
    const moved = queue.find((id) => !graph.getModuleInfo(id));
    if (moved) throw new Error(`${moved} is not in the bundle: update scripts/chunks.mjs.`);
    for (const id of queue) {
      if (chunkOf.has(id)) continue;
      chunkOf.set(id, chunk);
      queue.push(...(graph.getModuleInfo(id)?.importedIds ?? []));
    }
  }
  return chunkOf;
}
