/** A run in a line, kept beside its log so that listing runs reads no events. */
export interface RunSummary {
  id: string;
  kind: string;
  startedAt: number;
  request: string;
  preset: string | null;
  /** The subject's description. */
  subject: string;
  /** `running` for a review that a live process holds, or a workflow that has not ended. `built` for a builder's turns. */
  outcome: 'pass' | 'fail' | 'inconclusive' | 'built' | 'interrupted' | 'running';
  overridden: boolean;
  /** The verdict's label, for a preset or workflow that leads with it rather than with the gate. */
  verdict: string | null;
  score: number | null;
  /** Counting findings. */
  findings: number;
  parent: string | null;
}
