import type { SeatRef } from '../../../config/config.ts';
import { DEFAULTS } from '../../../config/config-schema.ts';
import type { Project } from '../../../config/project.ts';
import type { RunContext } from '../../../engine/context.ts';
import { planReview } from '../../../engine/review/plan.ts';
import { ReviewSession } from '../../../engine/review/session.ts';
import { Run } from '../../../engine/run.ts';
import type { RunState } from '../../../engine/state.ts';
import { WorkspaceCache } from '../../../engine/workspace-cache.ts';
import { Lifetime } from '../../../process/lifetime.ts';
import { scratchFolder } from '../../../process/scratch.ts';
import { freezeSubject } from '../../../subject/freeze.ts';
import { resolveTarget } from '../../../subject/target.ts';
import { RAIL } from '../kind.ts';
import type { Sample } from './corpus.ts';

/** The user's seats in an empty folder, so that no waiver, house rule or exclusion of the project bears on a grade. */
export function neutralContext(context: RunContext): RunContext {
  const { project } = context;
  const folder = scratchFolder('review');
  const config = { ...project.config, guidelines: [], guidelines_for: {}, exclude: [], max_bytes: DEFAULTS.max_bytes };
  const folders = { cwd: folder, repository: null, settingsFolder: folder, stateFolder: folder };
  return { ...context, folders, project: { ...project, ...readOnce(project), config }, revision: undefined };
}

/** One rail review of a sample, in a fresh conversation. It is kept in memory alone, since it is no check of the user's. */
export async function reviewSample({ patch, message }: Sample, seat: SeatRef, context: RunContext): Promise<RunState> {
  const { folders, project, world } = context;
  const target = await resolveTarget({ kind: 'piped', bytes: Buffer.from(patch) }, folders);
  const frozen = await freezeSubject(target, { folders, config: project.config });
  const subject = { ...frozen, description: 'one commit', background: [{ title: 'Commit message', text: message }] };
  const { start, participants } = await planReview(RAIL, { subject, request: '', input: { alone: seat } }, context);
  const run = new Run([{ ...start, type: 'started', run: world.token(), at: world.now() }], world);
  run.emit({ type: 'seated', participants });
  // Samples are reviewed side by side, so each has a workspace of its own.
  const lifetime = new Lifetime(context.lifetime);
  const own = { ...context, lifetime, workspaces: new WorkspaceCache(folders, lifetime) };
  const session = new ReviewSession({ ...RAIL, onDecided: undefined }, { run, close: async () => {} }, own);
  await session
    .proceed()
    .settled()
    .finally(() => lifetime.end());
  return run.state;
}

/** Every sample meets the same rules, even if their files are edited meanwhile. */
function readOnce(project: Project): Pick<Project, 'preset' | 'persona' | 'policy'> {
  const known = new Map<string, Promise<unknown>>();
  const once = <T>(key: string, read: () => Promise<T>): Promise<T> => {
    if (!known.has(key)) known.set(key, read());
    return known.get(key) as Promise<T>;
  };
  return {
    preset: (name) => once(`preset/${name}`, () => project.preset(name)),
    persona: (name) => once(`persona/${name}`, () => project.persona(name)),
    policy: (name, schema) => once(`policy/${name}`, () => project.policy(name, schema)),
  };
}
