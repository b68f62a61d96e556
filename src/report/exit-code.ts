import type { ExitCode } from '../common/errors.ts';
import { EXIT } from '../common/errors.ts';
import { outcomeOf } from '../engine/queries.ts';
import type { RunState } from '../engine/state.ts';
import { unreviewed } from '../engine/unreviewed.ts';

/** `gating` is for `--mode ci` and the workflow gates. Elsewhere a council that reviewed in full exits 0. */
export function exitCodeOf(state: RunState, gating: boolean): ExitCode {
  if (state.status === 'interrupted') return EXIT.interrupted;
  const { on_fail, on_inconclusive } = state.rules.gate;
  switch (outcomeOf(state)) {
    case 'pass':
      return EXIT.pass;
    case 'inconclusive':
      return on_inconclusive === 'warn' ? EXIT.pass : EXIT.inconclusive;
    case 'fail':
      return (gating || unreviewed(state).length > 0) && on_fail === 'block' ? EXIT.fail : EXIT.pass;
  }
}
