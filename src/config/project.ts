import { resolve } from 'node:path';
import type * as z from 'zod';
import { digest } from '../common/hash.ts';
import type { Config } from './config.ts';
import { DEFAULTS } from './config-schema.ts';
import type { Folders } from './folders.ts';
import { overlay, valueAt } from './merge.ts';
import { readPersona, readPolicy } from './presets/library.ts';
import type { Persona, Preset } from './presets/preset.ts';
import type { PresetIndex } from './presets/read.ts';
import { indexPresets, readPreset } from './presets/read.ts';
import type { ProjectFiles } from './project-files.ts';
import { noteDifferences, readNamedLayer, readProjectLayer, readRuleFiles } from './rule-files.ts';
import { readSettings } from './settings.ts';
import { type Grant, listGrants, refuseUntrusted, seatsNamedIn, withoutSeats } from './trust/grants.ts';
import { readTrust } from './trust/store.ts';

export interface ProjectOptions {
  folders: Folders;
  /** `--config`: takes the place of the project's file, and is trusted. */
  configFile?: string;
  /** True: everything. A set: the content with these digests, beside what the user trusts for good. */
  trust?: boolean | ReadonlySet<string>;
  /** Undefined: the working tree. A commit: the project's files as of it. Null: a gate with no base, so none. */
  revision?: string | null;
  flags?: Partial<Config>;
}

type Origin = 'flag' | 'project' | 'user' | 'default';

export interface Project {
  /** Holds no untrusted seat. It does hold `setup`, `done_when` and `prove`: call `requireTrust` before running them. */
  config: Config;
  notes: string[];
  /** The absolute path of `--config`. */
  configFile: string | null;
  /** All that the project's file needs trust for, and the part of it that has none. */
  grants: Grant[];
  untrusted: Grant[];
  /** The layer that set a key, such as `members` or `peer_review.provider`. */
  origin(key: string): Origin;
  /** Read afresh from the files. */
  presets(): Promise<PresetIndex>;
  preset(name: string): Promise<Preset>;
  persona(name: string): Promise<Persona>;
  /** policies/NAME.yaml, extended by .council/policies/NAME.yaml. */
  policy<T>(name: string, schema: z.ZodType<T>): Promise<T>;
  /** Throws when these seats, or `setup` and `done_when`, rest on something untrusted. */
  requireTrust(needs: { seats?: string[]; commands?: boolean }): void;
  /** Whether `--trust` or `rememberTrust` covers this content. */
  isTrusted(content: unknown): boolean;
}

export async function loadProject(options: ProjectOptions): Promise<Project> {
  const { folders, configFile: named, trust = false, revision, flags = {} } = options;
  const configFile = named === undefined ? null : resolve(folders.cwd, named);
  const [files, user] = await Promise.all([readRuleFiles(folders, revision), readSettings(folders)]);
  const project = configFile ? readNamedLayer(configFile, named ?? configFile) : readProjectLayer(files);

  const beneath = overlay(structuredClone(DEFAULTS), user);
  const chosen = seatsNamedIn(flags).map(({ seat }) => seat);
  // What the user has said of proofs needs no trust.
  const asksToProve = project.prove && flags.prove === undefined && !beneath.prove;
  const grants = configFile ? [] : listGrants({ ...project, prove: asksToProve }, beneath, chosen);
  const isTrusted = (content: unknown): boolean =>
    trust === true || (trust && trust.has(digest(content))) || readTrust(folders).has(digest(content));
  const untrusted = grants.filter((grant) => !isTrusted(grant));
  const trustCommand = revision ? `council trust --from ${revision.slice(0, 10)}` : 'council trust';

  const notes = revision === undefined ? [] : await noteDifferences(folders, revision, files, configFile !== null);
  const unused = untrusted.filter(({ key }) => key.startsWith('seats.')).map(({ key }) => key);
  if (unused.length > 0) notes.push(`Not used until you run \`${trustCommand}\`: the project's ${unused.join(', ')}.`);

  const layers = [
    ['flag', flags],
    ['project', project],
    ['user', user],
  ] as const;
  const current = async (): Promise<ProjectFiles> =>
    revision === undefined ? readRuleFiles(folders, revision) : files;
  return {
    config: overlay(overlay(beneath, withoutSeats(project, untrusted)), flags),
    notes,
    configFile,
    grants,
    untrusted,
    isTrusted,
    origin: (key) => layers.find(([, layer]) => (valueAt(layer, key) ?? null) !== null)?.[0] ?? 'default',
    presets: async () => indexPresets(await current()),
    preset: async (name) => readPreset(await current(), name),
    persona: async (name) => readPersona(await current(), name),
    policy: async (name, schema) => readPolicy(await current(), name, schema),
    requireTrust({ seats = [], commands = false }) {
      const needed = untrusted.filter(({ seat }) => (seat === null ? commands : seats.includes(seat)));
      if (needed.length > 0) throw refuseUntrusted(needed, trustCommand);
    },
  };
}
