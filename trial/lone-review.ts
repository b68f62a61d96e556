import * as z from 'zod';
import { SEVERITIES } from '../src/common/severity.ts';
import type { SeatRef } from '../src/config/config.ts';
import type { RunContext } from '../src/engine/context.ts';
import type { RunStart } from '../src/engine/events.ts';
import { CONTEXT_FOLDER } from '../src/subject/workspace/agent-files.ts';
import { hasPast } from '../src/subject/workspace/past.ts';
import { askSeat, changeView } from './ask.ts';
import type { Review } from './results.ts';

const form = z.object({
  findings: z.array(
    z.object({ severity: z.enum(SEVERITIES), title: z.string(), detail: z.string(), path: z.string() }),
  ),
  verdict: z.enum(['approve', 'request_changes']),
});

/** The baseline: one seat with the change, the project's files and a plain request. Its own verdict decides. */
export async function reviewAlone(seat: SeatRef, change: RunStart, context: RunContext): Promise<Review> {
  const { folder, dependencies } = await context.workspaces.workspaceOf(change.subject);
  const { readsFiles } = context.seatRegistry.seat(seat.seat);
  const view = {
    ...changeView(change),
    hasFiles: true,
    readsFiles,
    pastFolder: hasPast(change.subject) && CONTEXT_FOLDER,
  };
  const access = readsFiles ? 'read' : 'none';
  const { answer, spent } = await askSeat(seat, { stage: 'alone', view, form, folder, dependencies, access }, context);
  return {
    stopped: answer.verdict === 'request_changes',
    findings: answer.findings.map((finding, index) => ({ ...finding, id: `F${index + 1}`, proof: null })),
    spent,
  };
}
