import type { Command } from 'commander';
import { findFolders } from '../../config/folders.ts';
import type { Preset, Role } from '../../config/presets/preset.ts';
import { loadProject, type Project } from '../../config/project.ts';
import { copyPreset } from '../../config/starter.ts';
import { addConfigOptions, addExamples, type ConfigFlags, textOrJson } from '../options.ts';
import { print } from '../output/print.ts';
import { printWritten } from '../output/written.ts';

interface PresetsFlags extends ConfigFlags {
  format: string;
}

export function define(command: Command): void {
  const add = (name: string, description: string, examples: string[], isDefault = false): Command => {
    const subcommand = command.command(name, { isDefault }).description(description).addOption(textOrJson());
    return addExamples(
      addConfigOptions(subcommand),
      examples.map((example) => `council presets ${example}`),
    );
  };
  add('list', 'list the presets', ['list', 'list --format json']).action(list);
  add('show', "show a preset's roles, dimensions and verdicts", ['show planning'], true)
    .argument('[name]', 'a preset (default: list them all)')
    .action(show);
  add('copy', 'copy a preset into .council/presets, to edit it', ['copy code-review', 'copy code-review api'])
    .argument('<name>', 'the preset to copy')
    .argument('[new-name]', 'make a new preset of this name (default: take the place of the original)')
    .action(copy);
  addExamples(command, ['council presets', 'council presets show planning', 'council presets copy code-review api']);
}

async function list(flags: PresetsFlags): Promise<void> {
  const presets = (await (await load(flags)).presets()).all();
  const width = Math.max(...presets.map(({ name }) => name.length));
  const rows = presets.map(({ name, description }) => `${name.padEnd(width)}  ${description}`);
  const hint = 'The words of a request choose one, or --preset NAME does. See `council presets show NAME`.';
  print(flags, { presets }, () => [...rows, '', hint]);
}

async function show(name: string | undefined, flags: PresetsFlags): Promise<void> {
  if (name === undefined) return list(flags);
  const preset = await (await load(flags)).preset(name);
  print(flags, { preset }, () => [describePreset(preset)]);
}

async function copy(name: string, newName: string | undefined, flags: PresetsFlags): Promise<void> {
  const folders = await findFolders();
  const next = `Edit it, then check it with \`council presets show ${newName ?? name}\`.`;
  printWritten(flags.format, folders, await copyPreset(folders, name, newName), next);
}

async function load({ config, trust }: ConfigFlags): Promise<Project> {
  return loadProject({ folders: await findFolders(), configFile: config, trust });
}

function describePreset(preset: Preset): string {
  const width = Math.max(...preset.dimensions.map(({ id }) => id.length));
  const generic = preset.generic_keywords.map((word) => `${word} (when nothing else matches)`);
  const sections = {
    Keywords: [[...preset.keywords, ...preset.documents, ...generic].join(', ') || 'none'],
    Roles: [...preset.roles.map(describeRole), `in the chair: ${preset.chairman.title}`],
    'Roles when a default seat is absent': preset.fallback_roles?.map(describeRole) ?? [],
    Dimensions: preset.dimensions.map(
      ({ id, weight, guide }) => `${id.padEnd(width)} ${`${weight}%`.padStart(4)}  ${guide}`,
    ),
    Verdicts: [preset.verdicts.map(({ label, min }) => `${label} from ${min}`).join(', ') || 'the grade, A to F'],
    'Forbidden patterns': preset.forbidden.map(({ id, title }) => `${id}: ${title}`),
    Behaviour: [
      preset.code && "takes the branch's change when no subject is named",
      preset.gate && 'leads with PASS or FAIL',
      preset.web && 'lets seats search the web when the subject has no files',
      preset.skeptic && 'gives each recommendation a tradeoff and a probing question',
    ].filter(Boolean),
  };
  const blocks = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => [heading, ...lines].join('\n  '));
  return [`${preset.name}: ${preset.description}`, ...blocks].join('\n\n');
}

function describeRole({ persona, prefer, weight }: Role): string {
  return `${persona.title}${prefer ? ` (prefers ${prefer})` : ''}${weight === 1 ? '' : `, weight ×${weight}`}`;
}
