import { noteTouchedRules } from '../config/trust/touched-rules.ts';
import { touchedPaths } from '../subject/narrowing.ts';
import { maskSecrets } from '../subject/secrets/scan.ts';
import type { Subject } from '../subject/subject.ts';
import { nameCommands } from './command-names.ts';
import type { RunContext } from './context.ts';
import type { Rules, RunStart } from './events.ts';
import { houseRules } from './house-rules.ts';

/** The one place where a run's first event is put together. */
export function runStartOf(
  given: Pick<RunStart, 'kind' | 'request' | 'subject' | 'rules'> & Partial<RunStart>,
  { scripted }: RunContext,
): RunStart {
  const { kind, request, subject, rules, shards = [], lineage = null, parent = null } = given;
  return { kind, request, subject, shards, rules, lineage, parent, scripted };
}

/**
 * The rules that any run takes from its context. A kind of review sets what is its own on top.
 * Rules are stored and shown to seats, so their commands are masked: `commandsToRun` gives the real ones.
 * What the user should know about them joins `project.notes`.
 */
export async function baseRules(context: RunContext, subject: Subject, doneWhen: string[] = []): Promise<Rules> {
  const { folders, project, revision } = context;
  const { config } = project;
  const notes = revision === undefined ? [] : noteTouchedRules(folders, project, touchedPaths(subject));
  const guidelines = await houseRules(context, subject, notes);
  project.notes.push(...notes.filter((note) => !project.notes.includes(note)));
  return {
    preset: null,
    route: null,
    gate: config.quality_gate,
    quorum: 1,
    extraRounds: 0,
    ci: false,
    acceptNewWaivers: false,
    lang: config.lang,
    guidelines,
    setup: config.setup && (await maskSecrets(config.setup)),
    doneWhen: await nameCommands(doneWhen),
    ...(config.prove && { prove: 'always' }),
    workflow: undefined,
    source: { configFile: project.configFile, revision, effort: project.config.effort },
  };
}
