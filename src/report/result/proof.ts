import { parseJson } from '../../common/json.ts';
import type { Finding } from '../../findings/finding.ts';
import type { FindingProof, ScriptRun } from '../../findings/proof.ts';

export interface ScriptRunResult extends Pick<ScriptRun, 'result' | 'output'> {
  /** The values of its PROOF line. Null for a broken script. */
  expected: unknown;
  actual: unknown;
  /** The same as JSON text, in which a tab or a control code shows as its escape. */
  expected_text: string | null;
  actual_text: string | null;
}

export interface ProofResult extends Pick<FindingProof, 'state' | 'cause' | 'script' | 'runs' | 'seat'> {
  base: ScriptRunResult | null;
  change: ScriptRunResult | null;
  /** Whether the script passes with the suggested fix. Null when that was not tried. */
  passes_with_fix: boolean | null;
  /** It comes from an earlier review, and so do `state`, `base` and `change`. */
  carried: boolean;
  /** What a carried script does on this change. */
  rerun: ScriptRunResult | null;
}

export function proofResult({ proof, fix }: Finding): ProofResult | null {
  if (!proof) return null;
  const {
    state,
    cause,
    script,
    runs,
    seat,
    base,
    change,
    passesWithFix,
    triedFix,
    carried = false,
    rerun = null,
  } = proof;
  return {
    state,
    cause,
    script,
    runs,
    seat,
    base: runResult(base),
    change: runResult(change),
    passes_with_fix: triedFix === fix ? passesWithFix : null,
    carried,
    rerun: runResult(rerun),
  };
}

function runResult(run: ScriptRun | null): ScriptRunResult | null {
  if (!run) return null;
  const { expected, actual } = run;
  return { ...run, expected: valueOf(expected), actual: valueOf(actual), expected_text: expected, actual_text: actual };
}

/** A value that was cut or masked may be JSON no longer. */
function valueOf(text: string | null): unknown {
  const value = text === null ? null : parseJson(text);
  return value === undefined ? text : value;
}
