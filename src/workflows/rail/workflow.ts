import { seatRefOrNull } from '../../config/config.ts';
import { gateWorkflow } from '../gate.ts';
import type { Workflow } from '../workflow.ts';
import { planRail } from './check.ts';
import { RAIL } from './kind.ts';

export const workflow: Workflow = gateWorkflow(RAIL, {
  description: 'Check a change quickly, with as many seats as its size and risk call for.',
  options: {
    p0: { help: 'treat the change as tier L2, whatever its size', forAgents: 'Treat it as high risk' },
    both: { help: 'ask the primary and the peer, whatever the tier' },
    primary: { value: 'seat', help: 'the seat with the veto, as NAME or NAME:MODEL (default: claude)' },
    peer: { value: 'seat', help: 'the seat that blocks only with evidence (default: codex)' },
  },
  ci: 'makes an outage inconclusive',
  examples: [
    'council rail check --staged',
    'council rail check --base main --mode ci --format json',
    'council rail check --override "Hotfix" --adr docs/adr/0012-raw-query.md',
  ],
  plan(request, { primary, peer, p0, both }) {
    const rail = { primary: seatRefOrNull(primary), peer: seatRefOrNull(peer) };
    return planRail({ ...request, flags: { ...request.flags, rail } }, { p0, both });
  },
});
