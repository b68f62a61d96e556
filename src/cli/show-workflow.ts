import { CouncilError } from '../common/errors.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import type { Workflow } from '../record/runs.ts';
import { pairLines } from '../report/pair.ts';
import { statusLines } from '../report/phase.ts';
import { listPair } from '../workflows/pair/queries.ts';
import { readPhaseState } from '../workflows/phase/ledger.ts';
import { statusResult } from '../workflows/phase/results.ts';
import { print } from './output/print.ts';
import type { OutputFlags } from './output/result.ts';

/** A phase run or a pair is shown as its own command shows it. */
export async function showWorkflow(folders: Folders, { id, kind }: Workflow, flags: OutputFlags): Promise<void> {
  const { format = 'text', output = [] } = flags;
  if (output.length > 0 || (format !== 'text' && format !== 'json')) {
    throw new CouncilError(
      `Run ${id} is a ${kind} run, which is shown as text or JSON only.`,
      'Name one of its reviews for a report. `council runs` lists them.',
    );
  }
  if (kind === 'pair') {
    const pair = await listPair({ folders, world: realWorld }, id);
    return print({ format }, pair, () => pairLines(pair));
  }
  const status = statusResult(await readPhaseState(folders, { runId: id }));
  print({ format }, status, () => statusLines(status));
}
