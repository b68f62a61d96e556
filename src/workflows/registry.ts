import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { Workflow } from './workflow.ts';

export interface WorkflowEntry {
  /** The `kind` of its runs, and the name of its command. */
  name: string;
  /** Its line in `council --help`. The council has none, since it is the program's own command. */
  summary?: string;
  /** The `parent` of its runs is the run that they work on. Any other run with a parent is a part of that one. */
  followsRun?: boolean;
  load: () => Promise<{ workflow: Workflow }>;
}

/** Every workflow. Commands, MCP tools and the record's commands find them here and nowhere else. */
export const WORKFLOWS: readonly WorkflowEntry[] = [
  { name: 'council', load: () => import('./council/workflow.ts') },
  {
    name: 'fix',
    summary: "have a builder fix a run's findings, and review the patch",
    followsRun: true,
    load: () => import('./fix/workflow.ts'),
  },
  {
    name: 'rail',
    summary: 'a quick gate for each change: a veto, and a peer that must prove',
    load: () => import('./rail/workflow.ts'),
  },
  {
    name: 'verify',
    summary: 'an adversarial check by a reviewer that did not write it',
    load: () => import('./verify/workflow.ts'),
  },
  {
    name: 'phase',
    summary: 'build a written plan one reviewed phase at a time',
    load: () => import('./phase/workflow.ts'),
  },
  {
    name: 'pair',
    summary: 'an implementer and a reviewer of another vendor, side by side',
    load: () => import('./pair/workflow.ts'),
  },
];

export async function loadWorkflow(name: string): Promise<Workflow> {
  const entry = WORKFLOWS.find((one) => one.name === name);
  if (!entry)
    throw new CouncilError(`This council knows no run of the kind "${oneLine(name, 40)}".`, 'Update council.');
  return (await entry.load()).workflow;
}
