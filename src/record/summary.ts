/** A run in a line, kept beside its log so that listing runs reads no events. */
export interface RunSummary {
  id: string;
  kind: string;
  startedAt: number;
  request: string;
  preset: string | null;
  /** The subject's description. */
  subject: string;
  /** `built` for a builder's turns, `waiting` for a workflow between two steps. `positionOf` says how it is now. */
  outcome: 'pass' | 'fail' | 'inconclusive' | 'built' | 'interrupted' | 'waiting' | 'running';
  overridden: boolean;
  /** The verdict's label, for a preset or workflow that leads with it rather than with the gate. */
  verdict: string | null;
  score: number | null;
  /** Counting findings. */
  findings: number;
  parent: string | null;
}
