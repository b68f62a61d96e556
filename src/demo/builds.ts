import type { Driver } from '../engine/driver.ts';
import { readBuild } from '../seats/scripted/scripts.ts';
import { drivePair } from '../workflows/pair/session.ts';
import { startPair } from '../workflows/pair/start.ts';
import { initPhases } from '../workflows/phase/init.ts';
import { PhaseSession } from '../workflows/phase/session.ts';
import { DEMO_SEATS, type DemoOptions, openDemoContext } from './context.ts';

const { claude, codex } = DEMO_SEATS;

/** A real phase run of the sample's plan, around scripted seats. */
export async function startDemoPhases(options: DemoOptions): Promise<Driver> {
  const context = await openDemoContext(options, 'main');
  await initPhases(context, { plan: readBuild('phase').request, builder: claude, reviewer: codex });
  return (await PhaseSession.open(context)).proceed();
}

/** A real pair in the sample, around scripted seats. */
export async function startDemoPair(options: DemoOptions): Promise<Driver> {
  const context = await openDemoContext(options, 'main', { done_when: ['node --test'] });
  return drivePair(context, await startPair(context, { task: readBuild('pair').request, impl: claude, review: codex }));
}
