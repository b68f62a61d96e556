import { addFloorHits } from '../../findings/floor-findings.ts';
import { loadWaivers, type Waiver } from '../../findings/waivers/waivers.ts';
import { floorChecksOf } from '../../subject/floor/checks.ts';
import { runDoneWhen } from '../../subject/floor/done-when.ts';
import type { FloorCheck } from '../../subject/subject.ts';
import { changedFindings } from '../changed-findings.ts';
import { nameCommands } from '../command-names.ts';
import type { RunContext } from '../context.ts';
import type { Rules, RunStart } from '../events.ts';
import type { Run } from '../run.ts';
import { inOrder } from '../triage/order.ts';
import type { Procedure } from './kind.ts';

/** The waivers that apply to a run, as they stand now. */
export function waiversOf({ subject, rules }: RunStart, { folders }: RunContext): Promise<Waiver[]> {
  const { ci: gate, acceptNewWaivers: acceptNew, source } = rules;
  return loadWaivers({ folders, subject, gate, acceptNew, revision: source?.revision });
}

/** The checks that code makes of the subject's text, unless the record has them. */
export async function checkFloor(run: Run, procedure: Procedure, context: RunContext): Promise<void> {
  if (run.state.checks.length > 0) return;
  const forbidden = procedure.forbidden?.(run.state) ?? (await context.project.preset('code-review')).forbidden;
  await recordChecks(run, context, floorChecksOf(run.state.subject, forbidden));
}

/** Records floor checks, and their hits as findings. */
async function recordChecks(run: Run, context: RunContext, checks: FloorCheck[]): Promise<void> {
  if (checks.length === 0) return;
  const hits = checks.flatMap((check) => check.hits);
  await inOrder(run, async () => {
    const waivers = hits.length > 0 ? await waiversOf(run.state, context) : [];
    const findings = changedFindings(run.state, addFloorHits(run.state.findings, hits), waivers);
    run.emit({ type: 'checked', checks, findings });
  });
}

/** Runs the `done_when` commands that have no result yet. */
export async function checkDoneWhen(run: Run, context: RunContext, signal: AbortSignal): Promise<void> {
  const { subject, rules, checks } = run.state;
  const names = rules.doneWhen.filter(
    (name) => !checks.some((check) => check.name === name && check.state !== 'not_run'),
  );
  if (names.length === 0) return;
  const { config } = context.project;
  const { setup, commands } = await commandsToRun({ ...rules, doneWhen: names }, context);
  const results = await runDoneWhen({ subject, folders: context.folders, config, setup, commands, signal });
  const named = results.map((check, index) => ({ ...check, name: names[index] ?? check.name }));
  if (!signal.aborted) await recordChecks(run, context, named);
}

/** A run holds its commands with their secrets masked. The configuration has the ones to run. */
export async function commandsToRun(
  { setup, doneWhen }: Rules,
  context: RunContext,
): Promise<{ setup: string | null; commands: string[] }> {
  const { config } = context.project;
  return {
    setup: setup && (await unmasked(setup, config.setup ? [config.setup] : [], context)),
    commands: await Promise.all(doneWhen.map((stored) => unmasked(stored, config.done_when, context))),
  };
}

async function unmasked(stored: string, configured: string[], { project }: RunContext): Promise<string> {
  const command = configured[(await nameCommands(configured)).indexOf(stored)] ?? stored;
  if (command !== stored) project.requireTrust({ commands: true });
  return command;
}
